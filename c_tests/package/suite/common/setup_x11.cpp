struct GLEnvironment {
    static GLEnvironment *Instance();
};

GLEnvironment *GLEnvironment::Instance(void) { return nullptr; }
