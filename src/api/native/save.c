/* Saves and loads a world whose machines are written in C. Its machines are found by name. */
#include "core/world/save.h"
#include "api/native/native.h"

#define SECTION "c values"

static void transfer_variant(wits_archive *archive, wits_variant *variant) {
    static const char *const TYPES[] = {
        [WITS_TYPE_NIL] = "nil",         [WITS_TYPE_BOOLEAN] = "boolean",
        [WITS_TYPE_INTEGER] = "integer", [WITS_TYPE_NUMBER] = "number",
        [WITS_TYPE_STRING] = "string",   [WITS_TYPE_AGENT] = "agent",
        [WITS_TYPE_POINT] = "point"};
    variant->type = WITS_ARCHIVE_CHOICE(archive, variant->type, TYPES);
    switch (variant->type) {
    case WITS_TYPE_BOOLEAN:
        variant->as.boolean = wits_archive_bool(archive, variant->as.boolean);
        break;
    case WITS_TYPE_INTEGER:
        variant->as.integer = wits_archive_int(archive, variant->as.integer, INT64_MIN, INT64_MAX);
        break;
    case WITS_TYPE_NUMBER:
        variant->as.number = wits_archive_any_double(archive, variant->as.number);
        break;
    case WITS_TYPE_STRING:
        variant->as.string = wits_archive_string(archive, variant->as.string);
        wits_archive_check(archive, variant->as.string, "a string is missing");
        break;
    case WITS_TYPE_AGENT:
        variant->as.agent = wits_archive_uint32(archive, variant->as.agent);
        break;
    case WITS_TYPE_POINT:
        variant->as.point = wits_archive_vector(archive, variant->as.point, WITS_FARTHEST);
        break;
    default: break;
    }
}

/* The finding of an AWARE sense. */
static void transfer_memory(wits_archive *archive, wits_memory *memory) {
    static const char *const SOURCES[] = {
        [WITS_BY_SIGHT] = "sight", [WITS_BY_SOUND] = "sound", [WITS_BY_WORD] = "word"};
    memory->awareness = wits_archive_double(archive, memory->awareness, 0, 1);
    if (memory->awareness == 0) return;
    memory->agent = wits_archive_uint32(archive, memory->agent);
    memory->position = wits_archive_vector(archive, memory->position, WITS_FARTHEST);
    memory->by = WITS_ARCHIVE_CHOICE(archive, memory->by, SOURCES);
    memory->time =
        wits_archive_double(archive, memory->time, -WITS_TICK.most, WITS_TICK.most * WITS_NEVER);
    memory->visible = wits_archive_bool(archive, memory->visible);
}

static void refuse_pointer(const wits_world *world, wits_archive *archive, wits_saved_value value) {
    bool is_state =
        value.payload.kind != WITS_PAYLOAD_OF_TIMER && value.payload.kind != WITS_PAYLOAD_OF_EVENT;
    wits_archive_refuse(archive, WITS_INVALID,
                        "agent %u cannot be saved: the payload of %s '%s' is a pointer",
                        (unsigned)value.agent, is_state ? "state" : "event",
                        wits_names_text(&world->brains.names, value.payload.name));
}

static void transfer_value(wits_native *native, wits_archive *archive, wits_saved_value saved) {
    wits_native_value value = native->values.items[saved.value];
    if (value.variant.type == WITS_TYPE_POINTER) {
        refuse_pointer(native->api.world, archive, saved);
        return;
    }
    transfer_variant(archive, &value.variant);
    transfer_memory(archive, &value.memory);
    if (!archive->reading || archive->failed) return;
    if (value.variant.type == WITS_TYPE_STRING) {
        value.variant.as.string = wits_copy_text(&native->api.allocator, value.variant.as.string);
        if (!wits_archive_check_memory(archive, value.variant.as.string)) return;
    }
    native->values.items[saved.value] = value;
}

static bool transfer_values(wits_native *native, wits_save *save) {
    wits_archive *archive = &save->archive;
    wits_archive_begin(archive, SECTION);
    for (uint32_t i = 0; i < save->values.count && !archive->failed; i++)
        transfer_value(native, archive, save->values.items[i]);
    return wits_archive_end(archive);
}

bool wits_native_save(wits_api *api) {
    wits_save save = {0};
    wits_archive_create(&save.archive, &api->allocator);
    if (wits_world_save(api->world, &save)) transfer_values((wits_native *)api, &save);
    wits_text bytes = wits_archive_finish(&save.archive);
    bool ok = bytes.bytes ? wits_keep_save(api, bytes.bytes, bytes.length)
                          : wits_report(api, &save.archive.error, NULL);
    wits_save_release(&save);
    return ok;
}

static wits_value new_value(void *native) {
    return wits_native_keep(native, (wits_native_value){0});
}

static bool restore(wits_native *native, wits_save *save, wits_text bytes) {
    wits_world *world = native->api.world;
    if (!wits_archive_open(&save->archive, &native->api.allocator, bytes)) return false;
    if (!wits_archive_has(&save->archive, SECTION))
        return wits_archive_refuse(&save->archive, WITS_INVALID,
                                   "the save is not of a world of C machines");
    if (!wits_world_read_machines(world, save)) return false;
    for (uint32_t i = 0; i < save->machines.count; i++) {
        wits_saved_machine *machine = &save->machines.items[i];
        machine->current =
            wits_native_machine(world, wits_names_text(&world->brains.names, machine->saved->name));
    }
    if (!wits_world_restore(world, save)) return false;
    for (uint32_t slot = 0; slot < save->agent_values.capacity; slot++)
        if (save->agent_values.items[slot])
            native->values.items[save->agent_values.items[slot]].variant =
                (wits_variant){WITS_TYPE_AGENT, .as.agent = world->agents.items[slot].id};
    if (transfer_values(native, save)) return true;
    wits_world_unload(world, save);
    return false;
}

static bool load(wits_native *native, wits_text bytes) {
    wits_save save = {.new_value = new_value};
    bool ok = restore(native, &save, bytes) || wits_report(&native->api, &save.archive.error, NULL);
    if (ok) {
        wits_native_begin_dispatch(native);
        wits_world_resume(native->api.world, &save);
        ok = wits_native_end_dispatch(native);
    }
    wits_save_release(&save);
    wits_native_collect(native);
    return ok;
}

wits_status wits_load_world(wits_world *world, const void *bytes, size_t size) {
    wits_api *api = wits_api_of(world);
    if (api && api->backend != &WITS_NATIVE_BACKEND)
        return wits_status_of(
            api, WITS_REFUSE(api, WITS_INVALID, "a scene's save is loaded by wits_lua_load"));
    return wits_status_of(api, wits_need_idle(api, __func__) &&
                                   wits_need_array(api, bytes, size, "bytes") &&
                                   load((wits_native *)api, (wits_text){bytes, size}));
}
