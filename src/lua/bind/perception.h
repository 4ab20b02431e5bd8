/* Memories, as scripts have them. */
#ifndef WITS_BIND_PERCEPTION_H
#define WITS_BIND_PERCEPTION_H

#include "lua/bind/binding.h"

/* For wits_scripts. */
wits_value wits_memory_value(void *host, const wits_recalled *recalled);

#endif
