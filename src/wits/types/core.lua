---@meta wits.core

---One world's functions behind the scenes.
---@class wits.Core
---@field values table where the core anchors payloads, callbacks and coroutines
---@field perform fun(label: string, callback: function, ...): ... runs it as a callback
---@field observe fun(callback: function, ...): boolean, ... runs it with the world read-only
---@field observing fun(): boolean
---@field busy fun(): boolean whether any callback is under way
---@field steps fun(): integer paused ones too
---@field status fun(): wits.Status
---@field set_update fun(update: function?) also lifts a suspension
---@field set_on_transition fun(listener: function?)
---@field set_listener fun(listener: function?) for wits.Tracer alone
---@field set_tracer fun(listener: fun(record: wits.Record)?)
---@field set_profiled fun(on: boolean) also clears the figures
---@field costs fun(): number[], table[] seconds by stage, and rows for wits.profile
---@field set_walls fun(walls: table?)
---@field compile fun(machine: wits.Machine, initial: string[]?, states: integer[], edges: integer[], restarts: integer[]): boolean, string, integer, integer
---@field discard fun()
---@field install fun(): integer
---@field replace fun(index: integer, resume: boolean)
---@field users fun(index: integer): integer
---@field is_blocked fun(agent: wits.Agent): boolean
---@field hash_of fun(agent: wits.Agent): integer all of it but its fields
---@field machine_of fun(agent: wits.Agent): integer

---@class wits.Status
---@field tick number seconds
---@field steps integer
---@field transitions integer
---@field agents integer
---@field paused boolean
---@field finished boolean
---@field bounds? number[]

---@class wits.core
---@field version string
---@field deepest integer
---@field most_states integer
---@field create fun(world: table, options: table, hooks: table): table, wits.Core
---@field locate fun(text: string): string puts the author's "file:line: " before it
---@field describe fun(value: any): string
---@field unknown fun(what: string, name: string, known: string[]): string
local core = {}

return core
