/* A host with no Lua of its own plays sentry.lua, and offers it the function `say`. */
#include <stdio.h>
#include <string.h>

#include "wits/runtime.h"

static wits_item string(const char *text) {
    return (wits_item){WITS_ITEM_STRING, .size = (uint32_t)strlen(text), .text = text};
}

/* The only request that can come is a call of `say`: the function, an agent and the words. */
static bool answer(wits_host *host) {
    if (host->arguments.count != 3) return false;
    const wits_item *agent = &host->arguments.items[1], *words = &host->arguments.items[2];
    printf("agent %d says: %.*s\n", (int)agent->integer, (int)words->size, words->text);
    return true;
}

int main(void) {
    wits_host host = {.answer = answer};
    wits_runtime *runtime = wits_runtime_open(&host);
    if (!runtime) return 1;
    /* "sentry.lua", { globals = { say = the host's function 1 } } */
    wits_item items[] = {string("sentry.lua"), {WITS_ITEM_TABLE, .size = 1},
                         string("globals"),    {WITS_ITEM_TABLE, .size = 1},
                         string("say"),        {WITS_ITEM_HOST_FUNCTION, .handle = 1}};
    wits_message reply;
    wits_status status = wits_runtime_request(runtime, "load", &(wits_message){items, 6}, &reply);
    if (status == WITS_OK) {
        wits_variant place = {WITS_TYPE_POINT, .as.point = {7, 0}};
        status = wits_fire(wits_runtime_world(runtime), 1, "noise", &place);
    } else {
        printf("%.*s\n", (int)reply.items[0].size, reply.items[0].text);
    }
    wits_runtime_close(runtime);
    return status != WITS_OK;
}
