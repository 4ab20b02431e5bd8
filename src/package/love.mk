# `make love`: the folder that a LÖVE or LuaJIT game copies in, with libwits-runtime inside it.
# Its Lua, expat, zlib and zstd are linked statically, so a player needs only the C library.

.PHONY: love test-love

LOVE := $(BUILD)/love/wits
DKJSON := /usr/share/lua/5.4/dkjson.lua
RUNTIME := $(call objects,src/lua/runtime)
LOVE_OBJECTS := $(CORE) $(BINDING) $(EMBED) $(RUNTIME) $(BUILD)/objects/dkjson.o
LOVE_FILES := $(LOVE).lua $(patsubst src/luajit/%,$(LOVE)/%,$(wildcard src/luajit/*.lua)) \
	$(addprefix $(LOVE)/include/wits/,base.h wits.h lua.h runtime.h) $(LOVE)/licences.txt
CARRIED := lua expat zlib zstd

ifneq ($(filter test-love,$(MAKECMDGOALS)),)
setup: APT_PACKAGES += love luajit zip
endif

love: $(LOVE_FILES) $(LOVE)/libwits-runtime.so

$(RUNTIME): PACKAGE_FLAGS = $(call flags_of,$(LUA_PACKAGE))

$(BUILD)/objects/dkjson.c: src/package/love.mk | $(SETUP)
	$(call say,pack,$(DKJSON))
	mkdir -p $(@D)
	od -An -v -tu1 $(DKJSON) > $(@:.c=.bytes)
	{ echo '#include <stddef.h>'; echo 'const unsigned char wits_dkjson[] = {'; \
		sed 's/[0-9][0-9]*/&,/g' $(@:.c=.bytes); \
		echo '}; const size_t wits_dkjson_size = sizeof wits_dkjson;'; } > $@

$(BUILD)/objects/dkjson.o: $(BUILD)/objects/dkjson.c
	$(CC) $(WITS_CFLAGS) $(CFLAGS) -c $< -o $@

# LuaJIT exports Lua's names too, so the library must hide its own and bind to nothing else's. It
# stays loaded, as its watchdog thread outlives the game's Lua state.
$(LOVE)/libwits-runtime.so: $(LOVE_OBJECTS) $(call built,native,$(CARRIED)) src/api/exports.map \
		$(BUILD)/objects/list
	$(call say,link,$@)
	mkdir -p $(@D)
	$(CC) -shared -s -Wl,-z,nodelete,-z,defs,-Bsymbolic,--version-script=src/api/exports.map \
		$(CFLAGS) $(LDFLAGS) $(LOVE_OBJECTS) $(patsubst %,$(CROSS)/native/lib/lib%.a,lua expat z zstd) \
		-o $@ $(WITS_LIBRARIES)

# Unlike LÖVE, plain LuaJIT does not look for wits/init.lua.
$(LOVE).lua:
	mkdir -p $(@D)
	echo 'return require((...) .. ".init")' > $@

$(LOVE)/%.lua: src/luajit/%.lua
	install -D -m 644 $< $@

$(LOVE)/include/wits/%.h: include/wits/%.h
	install -D -m 644 $< $@

$(LOVE)/licences.txt: $(call built,native,$(CARRIED))
	mkdir -p $(@D)
	{ (cd $(CROSS)/native/licences && tail -n +1 lua5.4.txt expat.txt zlib.txt libzstd.txt); \
		printf '\n==> dkjson <==\n'; sed -n '/^Copyright/,/^SOFTWARE\./p' $(DKJSON); } > $@

# The names of these specs keep them out of `make test`.
test-love: $(BUILD)/wits module love
	BUILD=$(BUILD) luajit /usr/bin/busted --lpath='$(BUILD)/love/?.lua' --pattern=_test spec/love

bench: love
