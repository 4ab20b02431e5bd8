cmake_minimum_required(VERSION 3.18)
project(heist C)

find_package(wits 1.1 REQUIRED)
find_package(Lua 5.4 EXACT REQUIRED)
find_package(PhysFS REQUIRED)
find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)

add_executable(heist main.c archive.c game.c museum.c physics.c player.c progress.c)
target_include_directories(heist PRIVATE ${LUA_INCLUDE_DIR} ${PHYSFS_INCLUDE_DIR})
target_link_libraries(heist PRIVATE wits::wits-lua ${LUA_LIBRARIES} ${PHYSFS_LIBRARY} ${CHIPMUNK_LIBRARY} m)

# The game ships its scripts in a zip. `heist --data FOLDER` takes them loose.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS data/*)
add_custom_command(OUTPUT data.zip DEPENDS ${scripts}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${CMAKE_CURRENT_BINARY_DIR}/data.zip --format=zip ai
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/data VERBATIM)
add_custom_target(data ALL DEPENDS data.zip)
