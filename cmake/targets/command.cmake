_clgl_import(clgl EXECUTABLE FILE bin/clgl)
