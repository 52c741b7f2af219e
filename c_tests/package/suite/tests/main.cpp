void describe();

int main() { describe(); }
