# make            builds the executable, libwits and the Lua module under build/
# make setup      installs the packages that are missing; as in `make setup run`
# make run        opens SCENE in a window
# make install    installs under PREFIX, and `make uninstall` takes it away again
# make dist       packs the source into an archive
# make love       builds the folder that a LÖVE or LuaJIT game copies in; `make test-love` tests it
# make windows    cross-builds a zip for Windows; `make test-platforms` tests it, and ARM64 too
# make test       runs the specs
# make sanitize   runs them again under AddressSanitizer and UBSan, with assertions on
# make cluster    runs the manual's Slurm and ssh recipes, on servers of its own
# make example    builds the game of docs/embedding.md, and plays it
# make bench      measures wits against its peers; ONLY=... narrows it
# make lint       checks format, style and types; FILES=... narrows it
# make format     formats the code; FILES=... narrows it
# V=1 shows each command. docs/installing.md has the rest.

# Not from the environment, where BUILD may name a folder that `make clean` must not remove.
BUILD := build
CFLAGS ?= -O2 -g
SCENE ?= scripts/crowd
PREFIX ?= /usr/local
LIBDIR := lib
LUA_PACKAGE := lua5.4

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all module libraries specs setup run test sanitize cluster example bench clean always
.PHONY: install uninstall install-module dist
.PHONY: format lint lint-format lint-c lint-lua lint-types lint-shell
MAKEFLAGS += --no-print-directory
ifndef V
.SILENT:
endif

under = $(sort $(shell find $(wildcard $(1)) /dev/null -name '$(2)'))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(filter-out %_windows.c,$(call under,$(1),*.c)))
say = printf '  %-7s %s\n' $(1) $(2)

# Whatever needs a package waits for `setup`, if that was asked for. pkg-config may be one of those
# packages, so it is called only from recipes.
SETUP := $(filter setup,$(MAKECMDGOALS))
pkg_config = $(shell pkg-config $(1) $(2))$(if $(filter-out 0,$(.SHELLSTATUS)), \
	$(error Cannot find all of $(2). `make setup` installs what is missing))
flags_of = $(patsubst -I%,-isystem %,$(call pkg_config,--cflags,$(1)))
libraries_of = $(call pkg_config,--libs,$(1))

# Building ----------------------------------------------------------------------------------------

MODULE_PACKAGES := expat zlib libzstd
APP_PACKAGES := $(LUA_PACKAGE) sdl2 SDL2_ttf SDL2_image fontconfig fribidi harfbuzz x11 libuv

# Fused multiply-add would make a run's hash depend on the compiler's choices.
WITS_CFLAGS := -std=c11 -D_DEFAULT_SOURCE -Wall -Wextra -ffp-contract=off -fno-math-errno \
	-fPIC -fno-plt -fvisibility=hidden -pthread -Iinclude -Isrc
WITS_LIBRARIES := -lm -pthread

CORE := $(call objects,src/core src/api)
BINDING := $(call objects,src/lua/base src/lua/bind src/lua/sandbox src/lua/codec)
EMBED := $(call objects,src/lua/embed) $(BUILD)/objects/embedded_lua.o
EMBEDDED_LUA := $(filter-out src/wits/types/%,$(call under,src/wits,*.lua))
LIBRARIES := $(foreach name,libwits libwits-lua,$(BUILD)/$(name).a $(BUILD)/$(name).so.1)
APP := $(call objects,src/host src/os src/gfx src/app)
LUA := $(patsubst src/wits/%,$(BUILD)/lua/wits/%,$(call under,src/wits,*.lua)) \
	$(patsubst src/%,$(BUILD)/lua/wits/%,$(call under,src/host src/os src/app,*.lua))
C_SPECS := $(patsubst %.c,$(BUILD)/%,$(call under,spec/c,*_spec.c))

all: module libraries $(BUILD)/wits
libraries: $(LIBRARIES)
specs: $(C_SPECS)

module: $(BUILD)/lua/wits.so $(BUILD)/libwits.a $(LUA)
	$(RM) $(filter-out $(LUA),$(call under,$(BUILD)/lua,*.lua))

# This one refuses a Lua that wits cannot serve, so it is compiled before all that needs Lua.
LUA_CHECK := $(BUILD)/objects/src/lua/base/lua_version.o
$(filter-out $(LUA_CHECK),$(BINDING) $(EMBED) $(APP)): | $(LUA_CHECK)

$(BINDING) $(EMBED): PACKAGE_FLAGS = $(call flags_of,$(LUA_PACKAGE) $(MODULE_PACKAGES))
$(APP): PACKAGE_FLAGS = $(call flags_of,$(APP_PACKAGES))

$(BUILD)/objects/%.o: %.c | $(SETUP)
	$(call say,compile,$<)
	mkdir -p $(@D)
	$(CC) $(WITS_CFLAGS) $(PACKAGE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Changes when a source file comes or goes, so that everything is linked again.
$(BUILD)/objects/list: always
	mkdir -p $(@D)
	list='$(CORE) $(BINDING) $(EMBED) $(EMBEDDED_LUA) $(APP)'; \
		echo "$$list" | cmp -s - $@ || echo "$$list" > $@

$(BUILD)/objects/embedded_lua.c: src/lua/embed/pack.sh $(EMBEDDED_LUA) $(BUILD)/objects/list
	$(call say,pack,$@)
	sh $< $(EMBEDDED_LUA) > $@

$(BUILD)/objects/embedded_lua.o: $(BUILD)/objects/embedded_lua.c src/lua/embed/modules.h | $(SETUP)
	$(call say,compile,$<)
	$(CC) $(WITS_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/libwits.a $(BUILD)/libwits.so.1: $(CORE)
$(BUILD)/libwits-lua.a $(BUILD)/libwits-lua.so.1: $(CORE) $(BINDING) $(EMBED)

$(filter %.a,$(LIBRARIES)): $(BUILD)/objects/list
	$(call say,archive,$@)
	$(RM) $@
	$(AR) rcs $@ $(filter %.o,$^)

# libwits-lua leaves Lua itself to the engine, and has threads that outlive it, as the module does.
$(BUILD)/libwits-lua.so.1: LINKED = -Wl,-z,nodelete $(call libraries_of,$(MODULE_PACKAGES))

$(filter %.so.1,$(LIBRARIES)): src/api/exports.map $(BUILD)/objects/list
	$(call say,link,$@)
	$(CC) -shared -Wl,-soname,$(@F) -Wl,--version-script=src/api/exports.map $(CFLAGS) $(LDFLAGS) \
		$(filter %.o,$^) -o $@ $(LINKED) $(WITS_LIBRARIES)

# The module's threads outlive the Lua state, so its code must stay loaded.
$(BUILD)/lua/wits.so: $(BINDING) $(BUILD)/libwits.a
	$(call say,link,$@)
	mkdir -p $(@D)
	$(CC) -shared -Wl,-z,nodelete $(CFLAGS) $(LDFLAGS) $^ -o $@ \
		$(call libraries_of,$(MODULE_PACKAGES)) $(WITS_LIBRARIES)

$(BUILD)/wits: $(APP) $(BINDING) $(BUILD)/libwits.a
	$(call say,link,$@)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ \
		$(call libraries_of,$(APP_PACKAGES) $(MODULE_PACKAGES)) $(WITS_LIBRARIES)

$(BUILD)/lua/wits/%.lua: src/wits/%.lua
	install -D -m 644 $< $@

$(BUILD)/lua/wits/%.lua: src/%.lua
	install -D -m 644 $< $@

$(C_SPECS): $(BUILD)/%: $(BUILD)/objects/%.o
	$(call say,link,$@)
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ $(call libraries_of,cmocka $(SPEC_PACKAGES)) $(WITS_LIBRARIES)

# The specs in spec/c/embed are engines with a Lua of their own.
ENGINE_SPECS := $(filter $(BUILD)/spec/c/embed/%,$(C_SPECS))
$(filter-out $(ENGINE_SPECS),$(C_SPECS)): $(BUILD)/libwits.a
$(ENGINE_SPECS): $(BUILD)/libwits-lua.a
$(ENGINE_SPECS): private SPEC_PACKAGES := $(LUA_PACKAGE) $(MODULE_PACKAGES)
$(BUILD)/objects/spec/c/embed/%.o: PACKAGE_FLAGS = $(call flags_of,$(LUA_PACKAGE))

# This one gives the module an allocator of its own, so it is a host as the executable is.
$(BUILD)/spec/c/refusals_spec: SPEC_PACKAGES := $(LUA_PACKAGE)
$(BUILD)/spec/c/refusals_spec: | module
$(BUILD)/objects/spec/c/refusals_spec.o: PACKAGE_FLAGS = $(call flags_of,$(LUA_PACKAGE))

# Every header of the core and the C API at once, so that no name can come to mean two things.
HEADERS := $(call under,include src/core src/api,*.h)
$(BUILD)/objects/spec/c/headers_spec.o: $(HEADERS)
$(BUILD)/objects/spec/c/headers_spec.o: PACKAGE_FLAGS = $(addprefix -include ,$(HEADERS))

clean:
	$(RM) -r $(BUILD)

-include $(call under,$(BUILD)/objects,*.d)

# Other platforms ---------------------------------------------------------------------------------

include src/package/dependencies.mk
include src/package/love.mk
include src/package/windows.mk
include src/package/platforms.mk

# Setting up --------------------------------------------------------------------------------------

APT_PACKAGES := build-essential pkg-config liblua5.4-dev libsdl2-dev libsdl2-ttf-dev \
	libsdl2-image-dev libfontconfig-dev libfribidi-dev libharfbuzz-dev libx11-dev \
	libexpat1-dev zlib1g-dev libzstd-dev libuv1-dev \
	lua5.4 lua-argparse lua-dkjson lua-filesystem lua-busted fonts-dejavu-core fonts-wqy-microhei \
	graphviz libcmocka-dev luarocks xvfb xauth xdotool x11-xkb-utils x11-xserver-utils \
	libgl1-mesa-dri parallel
ifneq ($(filter lint% format,$(MAKECMDGOALS)),)
APT_PACKAGES += clang-format clang-tidy lua-check shellcheck libtcod-dev
endif
ifneq ($(filter bench,$(MAKECMDGOALS)),)
APT_PACKAGES += luajit libnanoflann-dev libtcod-dev
endif
ifneq ($(filter example lint%,$(MAKECMDGOALS)),)
APT_PACKAGES += libchipmunk-dev libphysfs-dev $(if $(filter example,$(MAKECMDGOALS)),cmake)
endif
ifneq ($(filter cluster,$(MAKECMDGOALS)),)
APT_PACKAGES += openssh-client libnss-wrapper libwrap0 libmunge2 libhwloc15
endif

INSTALLED = $(shell dpkg-query -W -f '$${db:Status-Status}=$${Package}\n' 2>/dev/null \
	| sed -n 's/^installed=//p')
MISSING = $(filter-out $(INSTALLED),$(APT_PACKAGES))
APT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -q

# One unreachable source fails `update`, though the others may have all that we need.
setup:
ifeq ($(shell command -v apt-get),)
	echo "There is no apt here. Install what Debian calls:"
	printf '  %s\n' $(APT_PACKAGES)
else
	missing='$(MISSING)'; [ -z "$$missing" ] || { \
		echo "Installing $$missing"; \
		$(APT) update; \
		$(APT) install -y --no-install-recommends $$missing; } || { \
		printf '\nThey could not be installed. Have an administrator run:\n  %s\n' \
			"apt-get install --no-install-recommends $$missing" >&2; \
		exit 1; }
endif

# Installing --------------------------------------------------------------------------------------

VERSION = $(shell sed -n 's/^.define WITS_VERSION "\(.*\)"/\1/p' include/wits/base.h)
SOURCES := Makefile README.md $(wildcard *.rockspec) assets docs include scripts spec src \
	.ci .clang-format .clang-tidy .gitignore .luacheckrc .luarc.json .stylua.toml .styluaignore

# Paths go by the environment, where spaces and quotes are just text.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export LIBDIR := $(LIBDIR)

install: all
install uninstall:
	BUILD=$(BUILD) VERSION=$(VERSION) sh src/package/install.sh $@

# For the rockspec, which gives both folders. LuaRocks keeps its own list of what goes in them.
install-module: module
	cp -R src/wits "$${LUADIR:?}/"
	cp $(BUILD)/lua/wits.so "$${LIBDIR:?}/"

dist:
	$(call say,archive,$(BUILD)/wits-$(VERSION).tar.gz)
	mkdir -p $(BUILD)
	tar -czf $(BUILD)/wits-$(VERSION).tar.gz --transform='s,^,wits-$(VERSION)/,S' --sort=name \
		--owner=0 --group=0 --numeric-owner --mode=go=rX --exclude-backups $(SOURCES)

# Running -----------------------------------------------------------------------------------------

# Status 2 from a scene that runs headless can only mean that no window would open.
run: all
	$(BUILD)/wits run "$(SCENE)" || { status=$$?; \
		[ $$status = 2 ] && $(BUILD)/wits run "$(SCENE)" --headless --ticks 1 >/dev/null 2>&1 \
			|| exit $$status; \
		echo "With no display, here are the first 30 seconds of $(SCENE), headless:"; \
		$(BUILD)/wits run "$(SCENE)" --headless --seconds 30 --transitions; }

test: all specs
	bash spec/all.sh $(BUILD)/wits $(C_SPECS)

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

# AddressSanitizer cannot see inside the arena, hence WITS_MALLOC. Stock lua5.4 cannot load a
# sanitized module, so the specs that start it need the plain one.
sanitize: module
	WITS_MALLOC=1 UBSAN_OPTIONS=print_stacktrace=1 $(MAKE) test BUILD=$(BUILD)/sanitize \
		CFLAGS='-O1 -g -Werror -DWITS_DEBUG -fno-omit-frame-pointer $(SANITIZERS)'

example: all
	$(MAKE) install PREFIX=$(BUILD)/example/prefix LIBDIR=lib DESTDIR= >/dev/null
	bash .ci/example.sh $(BUILD)/example

cluster: all
	bash .ci/cluster.sh

# Measuring ---------------------------------------------------------------------------------------

BENCH := $(BUILD)/spec/bench
C_PEERS := $(patsubst %.c,$(BUILD)/%,$(wildcard spec/bench/programs/*.c))
CXX_PEERS := $(patsubst %.cpp,$(BUILD)/%,$(wildcard spec/bench/programs/*.cpp))

$(BUILD)/objects/spec/bench/meter.o: PACKAGE_FLAGS = $(call flags_of,$(LUA_PACKAGE))

$(BENCH)/meter.so: $(BUILD)/objects/spec/bench/meter.o
	$(call say,link,$@)
	mkdir -p $(@D)
	$(CC) -shared -Wl,-z,nodelete $(CFLAGS) $(LDFLAGS) $^ -o $@

HOST_PEERS := $(filter %_host,$(C_PEERS))
$(filter-out $(HOST_PEERS),$(C_PEERS)): $(BUILD)/libwits.a
$(HOST_PEERS): $(BUILD)/libwits-lua.a
$(C_PEERS): private PEER_PACKAGES = $(if $(filter %_host,$@),$(LUA_PACKAGE) $(MODULE_PACKAGES),libtcod)
$(BUILD)/objects/spec/bench/programs/%_host.o: PACKAGE_FLAGS = $(call flags_of,$(LUA_PACKAGE))

$(C_PEERS): $(BUILD)/%: $(BUILD)/objects/%.o
	$(call say,link,$@)
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ $(call libraries_of,$(PEER_PACKAGES)) $(WITS_LIBRARIES)

$(CXX_PEERS): $(BUILD)/%: %.cpp $(BUILD)/libwits.a
	$(call say,compile,$<)
	mkdir -p $(@D)
	$(CXX) -Wall -Wextra -Iinclude -Isrc $(CFLAGS) -O3 $(LDFLAGS) $^ -o $@ $(WITS_LIBRARIES)

bench: all $(BENCH)/meter.so $(C_PEERS) $(CXX_PEERS)
	BUILD=$(BUILD) LUA_PATH='$(BUILD)/lua/?.lua;$(BUILD)/lua/?/init.lua;;' \
		LUA_CPATH='$(BUILD)/lua/?.so;$(BENCH)/?.so;;' lua5.4 spec/bench/run.lua

# Linting -----------------------------------------------------------------------------------------

FILES := include src scripts spec docs/examples .ci
C_FILES := $(strip $(call under,$(FILES),*.[ch]) $(call under,$(FILES),*.cpp))
LUA_FILES := $(call under,$(FILES),*.lua)
SHELL_FILES := $(strip $(call under,$(FILES),*.sh) $(filter .ci/%,$(call under,$(FILES),run)))
TIDIED := $(patsubst %.c,$(BUILD)/tidied/%,$(filter-out %_windows.c,$(filter %.c,$(C_FILES))))

lint: lint-format lint-lua lint-shell lint-types lint-c
	$(if $(C_FILES)$(LUA_FILES)$(SHELL_FILES),,$(error There is no code in $(FILES)))

format: | $(SETUP)
	$(if $(C_FILES),clang-format -i $(C_FILES))
	$(if $(LUA_FILES),stylua --respect-ignores $(LUA_FILES))

lint-format: | $(SETUP)
	$(if $(C_FILES),clang-format --dry-run --Werror $(C_FILES))
	$(if $(LUA_FILES),stylua --respect-ignores --check $(LUA_FILES))

lint-lua: | $(SETUP)
	$(if $(LUA_FILES),luacheck --quiet --formatter plain --codes $(LUA_FILES))

lint-shell: | $(SETUP)
	$(if $(SHELL_FILES),shellcheck $(SHELL_FILES))

# Types cross files, so they are checked all together or not at all.
lint-types: | $(SETUP)
ifneq ($(filter src/% scripts/%,$(LUA_FILES)),)
	$(call say,types,'src scripts')
	lua-language-server --check=. --logpath=$(BUILD)/types --metapath=$(abspath $(BUILD))/types
endif

lint-c: $(TIDIED)

$(BUILD)/objects/docs/%.o: PACKAGE_FLAGS = $(call flags_of,$(LUA_PACKAGE))

# A file's object is rebuilt whenever a header of it changes, and so is this record.
$(TIDIED): $(BUILD)/tidied/%: %.c $(BUILD)/objects/%.o .clang-tidy
	$(call say,tidy,$<)
	clang-tidy --quiet $< -- $(WITS_CFLAGS) -fno-caret-diagnostics \
		$(call flags_of,$(APP_PACKAGES) $(MODULE_PACKAGES))
	install -D -m 644 /dev/null $@
