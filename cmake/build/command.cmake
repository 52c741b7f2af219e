clgl_rust(clgl clgl EXECUTABLE)

# The command writes its own man pages and completions, so they always match its arguments.
if(CLGL_INSTALL AND UNIX AND CMAKE_CROSSCOMPILING)
    message(STATUS "CLGLHelpers: a cross build has no man pages or completions. "
        "`clgl manual PREFIX/share` adds them, from any build of this version")
elseif(CLGL_INSTALL AND UNIX)
    set(share "${CLGL_STAGE}/share")
    add_custom_command(OUTPUT "${share}/man/man1/clgl.1"
        COMMAND "${CMAKE_COMMAND}" -E rm -rf "${share}"
        COMMAND "${CLGL_STAGE}/bin/clgl" manual "${share}"
        DEPENDS "${CLGL_STAGE}/bin/clgl" VERBATIM)
    add_custom_target(clgl_manual ALL DEPENDS "${share}/man/man1/clgl.1")
    add_dependencies(clgl_manual clgl_EXECUTABLE)
    install(DIRECTORY "${share}/man/" DESTINATION "${CMAKE_INSTALL_MANDIR}")
    install(DIRECTORY "${share}/bash-completion" "${share}/fish" "${share}/zsh" DESTINATION "${CMAKE_INSTALL_DATADIR}")
endif()
