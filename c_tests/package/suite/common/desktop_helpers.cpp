const char *GetGLTypeName(unsigned) { return "own"; }
void *CreateGLTexture2D(int) { return nullptr; }
int init_clgl_ext() { return 0; }
