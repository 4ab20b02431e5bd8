# shellcheck shell=sh disable=SC2154
# A window of plain pixels, with keys and a pointer: no sound, controllers or GPU.
fetch libsdl2
for part in AUDIO JOYSTICK HAPTIC HIDAPI SENSOR POWER LOCALE MISC RENDER DIRECTX XINPUT WASAPI \
    OPENGL OPENGLES VULKAN SHARED TEST; do
    options="${options-} -DSDL_$part=OFF"
done
# shellcheck disable=SC2086
with_cmake "$source" $options -DSDL2_DISABLE_SDL2MAIN=ON
