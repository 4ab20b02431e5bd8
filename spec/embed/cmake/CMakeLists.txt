# .ci/install.sh builds this against an installation that it has moved: a program for each target.
cmake_minimum_required(VERSION 3.19)
project(uses_wits C)

foreach(unserved 0.9 1.99 2 1.0...<1.1)
  find_package(wits ${unserved} QUIET)
  if(wits_FOUND)
    message(FATAL_ERROR "wits ${wits_VERSION} was taken for ${unserved}")
  endif()
endforeach()
foreach(served 1 1.0.0 1.1 0.9...<2)
  find_package(wits ${served} REQUIRED)
endforeach()
find_package(wits REQUIRED)
find_package(Lua 5.4 EXACT REQUIRED)

foreach(kind "" -static)
  add_executable(machine${kind} ../../../docs/examples/machine.c)
  target_link_libraries(machine${kind} wits::wits${kind})

  add_executable(hash${kind} ../../c/embed/hash.c)
  target_include_directories(hash${kind} PRIVATE ${LUA_INCLUDE_DIR})
  target_link_libraries(hash${kind} wits::wits-lua${kind} ${LUA_LIBRARIES})
endforeach()
