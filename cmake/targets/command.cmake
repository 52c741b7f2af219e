_clgl_import(clgl EXECUTABLE FILE clgl LOADS_LAYER)
