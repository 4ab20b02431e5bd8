# `make windows` cross-builds build/windows/, which is laid out as an installation, and a zip of it.

.PHONY: windows

ifneq ($(filter windows test-platforms,$(MAKECMDGOALS)),)
setup: APT_PACKAGES += gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32 cmake ninja-build zip
endif

WINDOWS := $(CROSS)/windows
WINDOWS_CC := $(TOOLS_windows)gcc

# The same objects as the native build has, but for each platform file.
for_windows = $(patsubst $(BUILD)/objects/%,$(WINDOWS)/objects/%,$(1:%_posix.o=%_windows.o))

# GCC spills AVX registers to a stack that Windows aligns only for SSE, so the assembler has to use
# unaligned moves. longjmp must not unwind, since it may leave from the middle of an interrupt. Newer
# MinGW headers have a macro for that, and older ones go by __SEH__.
WINDOWS_CFLAGS := $(filter-out -fPIC -fno-plt -pthread,$(WITS_CFLAGS)) \
	-Wa,-muse-unaligned-vector-move -D__USE_MINGW_SETJMP_NON_SEH -U__SEH__ \
	-D__USE_MINGW_ANSI_STDIO -Wno-attributes -Wno-format -DWITS_BUILDING -D_USE_MATH_DEFINES \
	-DSDL_MAIN_HANDLED -DXML_STATIC -DFRIBIDI_LIB_STATIC \
	-isystem $(WINDOWS)/include -isystem $(WINDOWS)/include/SDL2
WINDOWS_LINK = $(call say,link,$@) && mkdir -p $(@D) && \
	$(WINDOWS_CC) -s -static-libgcc -L$(WINDOWS)/lib -o $@ $(filter %.o %.def,$^)

WINDOWS_CODECS := -lexpat -lz -lzstd
WINDOWS_APP_LIBRARIES := -lSDL2_ttf -lSDL2_image -lharfbuzz -lfreetype -lfribidi -lSDL2 -luv \
	-lgdi32 -limm32 -liphlpapi -lole32 -loleaut32 -lpsapi -lsetupapi -luserenv -luuid -lversion \
	-lwinmm -lws2_32

WINDOWS_MODULE_NEEDS := $(call built,windows,lua expat zlib zstd)
WINDOWS_APP_NEEDS := $(call built,windows,lua libuv fribidi freetype harfbuzz sdl sdl_ttf sdl_image)
$(call for_windows,$(BINDING) $(EMBED) $(RUNTIME)): | $(WINDOWS_MODULE_NEEDS)
$(call for_windows,$(APP)): | $(WINDOWS_APP_NEEDS)

$(WINDOWS)/objects/%.o: %.c | $(SETUP)
	$(call say,compile,'$< for windows')
	mkdir -p $(@D)
	$(WINDOWS_CC) $(WINDOWS_CFLAGS) $(CFLAGS) -g0 -MMD -MP -c $< -o $@

$(WINDOWS)/objects/embedded_lua.o $(WINDOWS)/objects/dkjson.o: $(WINDOWS)/%.o: $(BUILD)/%.c
	mkdir -p $(@D)
	$(WINDOWS_CC) $(WINDOWS_CFLAGS) -c $< -o $@

$(WINDOWS)/objects/manifest.o: src/package/wits.manifest | $(SETUP)
	mkdir -p $(@D)
	echo '1 24 "$<"' | $(TOOLS_windows)windres -o $@

$(WINDOWS)/objects/module.def: src/lua/base/modules.h
	mkdir -p $(@D)
	{ echo EXPORTS; grep -o 'luaopen_[a-z_]*' $<; } > $@

WINDOWS_BINARIES := $(addprefix $(WINDOWS)/,bin/wits.exe bin/libwits.dll bin/libwits-lua.dll \
	lib/lua/5.4/wits.dll love/wits-runtime.dll)
$(WINDOWS_BINARIES): $(call for_windows,$(CORE)) $(WINDOWS_MODULE_NEEDS) $(BUILD)/objects/list

# Windows gives a program's main thread 1 MB of stack, and Linux 8.
$(WINDOWS)/bin/wits.exe: $(call for_windows,$(APP) $(BINDING)) $(WINDOWS)/objects/manifest.o \
	$(WINDOWS_APP_NEEDS)
	$(WINDOWS_LINK) -Wl,--stack,0x800000 -llua54 $(WINDOWS_APP_LIBRARIES) $(WINDOWS_CODECS)

$(WINDOWS)/bin/libwits.dll:
	$(WINDOWS_LINK) -shared -Wl,--out-implib=$(WINDOWS)/lib/libwits.dll.a

$(WINDOWS)/bin/libwits-lua.dll: $(call for_windows,$(BINDING) $(EMBED))
	$(WINDOWS_LINK) -shared -Wl,--out-implib=$(WINDOWS)/lib/libwits-lua.dll.a -llua54 $(WINDOWS_CODECS)

$(WINDOWS)/lib/lua/5.4/wits.dll: $(call for_windows,$(BINDING)) $(WINDOWS)/objects/module.def
	$(WINDOWS_LINK) -shared -llua54 $(WINDOWS_CODECS)

$(WINDOWS)/love/wits-runtime.dll: $(call for_windows,$(LOVE_OBJECTS))
	$(WINDOWS_LINK) -shared -llua $(WINDOWS_CODECS)

windows: $(WINDOWS_BINARIES) $(call built,windows,lua_modules) $(LUA) love
	cp $(WINDOWS)/love/wits-runtime.dll $(LOVE)/
	cp $(WINDOWS)/licences/musl.txt $(LOVE)/licences-windows.txt
	$(call say,archive,$(BUILD)/wits-$(VERSION)-windows.zip)
	BUILD=$(BUILD) VERSION=$(VERSION) sh src/package/windows.sh $(LUA:$(BUILD)/lua/%=%)

-include $(call under,$(WINDOWS)/objects,*.d)
