add_executable(clgauge-describe describe.c)
target_link_libraries(clgauge-describe PRIVATE core)
add_custom_command(OUTPUT clgauge.1 clgauge.bash
                   COMMAND clgauge-describe man > clgauge.1
                   COMMAND clgauge-describe bash > clgauge.bash
                   DEPENDS clgauge-describe)
add_custom_target(manual ALL DEPENDS clgauge.1 clgauge.bash)
# So that whoever has built clgauge can install it.
add_dependencies(clgauge manual)

# clgauge finds the worker and the layer beside itself, so all three go into one folder, and bin/ gets a link.
install(TARGETS clgauge clgauge-worker clgauge-layer DESTINATION lib/clgauge)
file(CREATE_LINK ../lib/clgauge/clgauge ${CMAKE_CURRENT_BINARY_DIR}/link SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/link DESTINATION bin RENAME clgauge)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clgauge.1 DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clgauge.bash DESTINATION share/bash-completion/completions RENAME clgauge)
install(FILES ../share/clgauge.lua DESTINATION share/clgauge)
install(DIRECTORY ../bench ../kernels ../examples DESTINATION share/clgauge OPTIONAL)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/clgauge)
install(FILES ../LICENSE DESTINATION share/doc/clgauge RENAME copyright)
install(DIRECTORY ../docs DESTINATION share/doc/clgauge)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clgauge authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Checks that OpenCL kernels are right, times two revisions in pairs, and reports which rows got slower.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd, git, oclgrind")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, fonts-dejavu-core")
include(CPack)
