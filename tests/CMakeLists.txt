if(CLGAUGE_SANITIZE)
  target_sources(common INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/sanitizer_options.c)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC core)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BINARY_DIR="${PROJECT_BINARY_DIR}")

add_library(liar MODULE driver/liar.c)
set_target_properties(liar PROPERTIES PREFIX "")
target_include_directories(liar PRIVATE ${OPENCL_INCLUDE_DIRS})
# It is loaded into programs that have no sanitizer too.
target_compile_options(liar PRIVATE -fno-sanitize=all)
target_link_options(liar PRIVATE -fno-sanitize=all)
add_dependencies(test_support liar)

# They stand for users' programs, and leave their OpenCL objects to the process's end.
foreach(name host host-dlopen)
  add_executable(${name} programs/host.c)
  target_compile_options(${name} PRIVATE -fno-sanitize=all -Wno-deprecated-declarations
                                         -UCL_TARGET_OPENCL_VERSION -DCL_TARGET_OPENCL_VERSION=300)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(${name} PRIVATE PkgConfig::OPENCL)
  add_dependencies(test_support ${name})
endforeach()
target_compile_definitions(host-dlopen PRIVATE OPENS_LOADER)

# scripts/fuzz builds this with clang, and with every file instrumented.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.c)
target_link_libraries(fuzzer PRIVATE test_support)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} clgauge)
  add_test(NAME ${name} COMMAND ${name})
  # GLib's slice allocator would hide leaks from LeakSanitizer.
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT G_SLICE=always-malloc)
endforeach()
