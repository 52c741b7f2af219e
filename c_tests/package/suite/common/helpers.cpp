typedef struct _cl_platform_id *cl_platform_id;

const char *GetGLTypeName(unsigned) { return "own"; }

void * CreateGLTexture2D( int )
{
    return nullptr;
}

int init_clgl_ext(cl_platform_id) { return 0; }
