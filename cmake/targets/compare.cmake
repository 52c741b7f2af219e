_clgl_import(compare SHARED FILE lib/libclgl_compare.so.0)
_clgl_import(compare_static STATIC FILE lib/libclgl_compare.a)
