# `make test-platforms` tests the Windows build under Wine, and the Lua module for ARM64 under qemu.

.PHONY: test-platforms

ifneq ($(filter test-platforms,$(MAKECMDGOALS)),)
setup: APT_PACKAGES += wine wine64 unzip gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
endif

ARM := $(CROSS)/arm64
ARM_CC := $(TOOLS_arm64)gcc
for_arm = $(patsubst $(BUILD)/objects/%,$(ARM)/objects/%,$(1))

$(call for_arm,$(BINDING)): | $(call built,arm64,lua expat zlib zstd)

$(ARM)/objects/%.o: %.c | $(SETUP)
	$(call say,compile,'$< for arm64')
	mkdir -p $(@D)
	$(ARM_CC) $(WITS_CFLAGS) -isystem $(ARM)/include $(CFLAGS) -g0 -MMD -MP -c $< -o $@

$(ARM)/lib/wits.so: $(call for_arm,$(CORE) $(BINDING)) $(BUILD)/objects/list
	$(call say,link,$@)
	$(ARM_CC) -shared -Wl,-z,nodelete $(filter %.o,$^) -o $@ -L$(ARM)/lib -lexpat -lz -lzstd \
		$(WITS_LIBRARIES)

# Debian's Wine reserves no addresses before it starts, so a heap that is placed at random now and
# then lies where Wine needs a page of its own, and that process dies. Hence `setarch -R`.
test-platforms: all windows $(ARM)/lib/wits.so $(call built,windows,luajit)
	BUILD=$(BUILD) VERSION=$(VERSION) setarch -R bash spec/platforms/all.sh

-include $(call under,$(ARM)/objects,*.d)
