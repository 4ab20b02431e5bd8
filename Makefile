# make         builds the executable, libwits and the Lua module under build/
# make test    runs the specs

BUILD ?= build
CFLAGS ?= -O2 -g

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all module test clean

under = $(sort $(shell find $(wildcard $(1)) /dev/null -name '$(2)'))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(call under,$(1),*.c))
flags_of = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1)))
libraries_of = $(shell pkg-config --libs $(1))

MODULE_PACKAGES := expat zlib libzstd
APP_PACKAGES := lua5.4 sdl2 SDL2_ttf SDL2_image fontconfig

# Fused multiply-add would make a run's hash depend on the compiler's choices.
WITS_CFLAGS := -std=c11 -D_DEFAULT_SOURCE -Wall -Wextra -ffp-contract=off -fno-math-errno \
	-fPIC -fvisibility=hidden -pthread -Iinclude -Isrc
WITS_LIBRARIES := -lm -pthread

CORE := $(call objects,src/base src/space src/motion src/brain src/world)
BINDING := $(call objects,src/bind)
APP := $(call objects,src/run src/platform src/app)
LUA := $(patsubst src/wits/%,$(BUILD)/lua/wits/%,$(call under,src/wits,*.lua)) \
	$(patsubst src/%,$(BUILD)/lua/wits/%,$(call under,src/run src/app,*.lua))
C_SPECS := $(patsubst %.c,$(BUILD)/%,$(call under,spec/c,*_spec.c))

all: module $(BUILD)/wits
module: $(BUILD)/libwits.a $(BUILD)/lua/wits.so $(LUA)

$(BINDING): PACKAGE_FLAGS = $(call flags_of,lua5.4 $(MODULE_PACKAGES))
$(APP): PACKAGE_FLAGS = $(call flags_of,$(APP_PACKAGES))

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(WITS_CFLAGS) $(PACKAGE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libwits.a: $(CORE)
	$(RM) $@
	$(AR) rcs $@ $^

# The module's threads outlive the Lua state, so its code must stay loaded.
$(BUILD)/lua/wits.so: $(BINDING) $(BUILD)/libwits.a
	@mkdir -p $(@D)
	$(CC) -shared -Wl,-z,nodelete $(CFLAGS) $(LDFLAGS) $^ -o $@ \
		$(call libraries_of,$(MODULE_PACKAGES)) $(WITS_LIBRARIES)

$(BUILD)/wits: $(APP) $(BINDING) $(BUILD)/libwits.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ \
		$(call libraries_of,$(APP_PACKAGES) $(MODULE_PACKAGES)) $(WITS_LIBRARIES)

$(BUILD)/lua/wits/%.lua: src/wits/%.lua
	@install -D -m 644 $< $@

$(BUILD)/lua/wits/%.lua: src/%.lua
	@install -D -m 644 $< $@

$(BUILD)/spec/c/%: $(BUILD)/objects/spec/c/%.o $(BUILD)/libwits.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ $(call libraries_of,cmocka) $(WITS_LIBRARIES)

test: all $(C_SPECS)
	@set -e; for spec in $(C_SPECS); do $$spec; done
	$(BUILD)/wits test

clean:
	$(RM) -r $(BUILD)

-include $(call under,$(BUILD)/objects,*.d)
