# Libraries that are built from Debian's source packages, for platforms that Debian has no build for.
# $(CROSS)/PLATFORM is a prefix with include/, lib/ and licences/. To use a library there, depend on
# $(call built,PLATFORM,NAME...). The names are those of the recipes in dependencies/.

CROSS := $(BUILD)/cross
built = $(foreach name,$(2),$(CROSS)/$(1)/built/$(name))

# What the names of each platform's compiler and binutils start with.
TOOLS_native :=
TOOLS_windows := x86_64-w64-mingw32-
TOOLS_arm64 := aarch64-linux-gnu-

define dependency_rule
$(CROSS)/$(1)/built/%: src/package/dependencies/%.sh | $(SETUP)
	$$(call say,build,'$$* for $(1)')
	PLATFORM=$(1) TOOLS=$(TOOLS_$(1)) sh src/package/build_dependency.sh $(CROSS) $$*
endef
$(foreach platform,native windows arm64,$(eval $(call dependency_rule,$(platform))))

$(call built,windows,freetype): | $(call built,windows,zlib)
$(call built,windows,harfbuzz): | $(call built,windows,freetype)
$(call built,windows,sdl_image): | $(call built,windows,sdl)
$(call built,windows,sdl_ttf): | $(call built,windows,sdl harfbuzz)
$(call built,windows,lua): $(wildcard src/package/dependencies/lua_windows.*)
$(call built,windows,lua_modules): $(call built,windows,lua) src/package/dependencies/lua_system.lua
