cmake_minimum_required(VERSION 3.22)
project(clgauge VERSION 0.1.1 LANGUAGES C DESCRIPTION "Benchmark and regression harness for OpenCL")

option(CLGAUGE_WERROR "Treat compiler warnings as errors" OFF)
option(CLGAUGE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(CLGAUGE_FUZZ "Build the fuzzer; it needs clang and CLGAUGE_SANITIZE" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(COMMON REQUIRED IMPORTED_TARGET gio-unix-2.0>=2.72 jansson lua5.4)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET sqlite3 libcurl)
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)

add_compile_definitions(
  _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120 CLGAUGE_VERSION="${PROJECT_VERSION}"
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    $<$<BOOL:${CLGAUGE_WERROR}>:-Werror>)
# Loading a library that is never called would still add to every start-up.
add_link_options(LINKER:--as-needed)
if(CLGAUGE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CLGAUGE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Each process's code is a library of its own, so the linker refuses an OpenCL call in clgauge itself.
function(add_folders library)
  list(TRANSFORM ARGN REPLACE ".+" "src/\\0/*.c")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${library} STATIC ${sources})
endfunction()

add_folders(common support model suite stats schedule protocol)
target_include_directories(common PUBLIC src)
target_link_libraries(common PUBLIC PkgConfig::COMMON m)
add_folders(worker worker)
target_link_libraries(worker PUBLIC common PkgConfig::OPENCL)
add_folders(core git catalog units report store history init forge cli)
target_link_libraries(core PUBLIC common PkgConfig::CORE)
include(src/support/embed.cmake)

add_executable(clgauge src/cli/main.c)
target_link_libraries(clgauge PRIVATE core)
add_executable(clgauge-worker src/worker/main.c)
target_link_libraries(clgauge-worker PRIVATE worker)

# It is preloaded into other people's programs, so it has no sanitizer, and its dlsym() needs the optimiser.
file(GLOB layer_sources CONFIGURE_DEPENDS src/layer/*.c)
add_library(clgauge-layer MODULE ${layer_sources})
target_include_directories(clgauge-layer PRIVATE src ${OPENCL_INCLUDE_DIRS})
target_compile_options(clgauge-layer PRIVATE -O2 -fno-sanitize=all -fvisibility=hidden
                       -UCL_TARGET_OPENCL_VERSION -DCL_TARGET_OPENCL_VERSION=300)
target_link_options(clgauge-layer PRIVATE -fno-sanitize=all LINKER:-z,nodelete LINKER:-z,defs)
add_dependencies(clgauge clgauge-worker clgauge-layer)

add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
