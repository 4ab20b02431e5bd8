---@meta _

---What a scene's main script returns. Write `---@type wits.Scene` above the `return`.
---@class wits.Scene
---@field params? table<string, any> defaults for `world.params`
---@field world? wits.WorldSettings `map` is relative to the scene
---@field setup? fun(world: wits.World) runs once
---@field loaded? fun(world: wits.World) runs in place of `setup`, once a save has been loaded
---@field update? fun(world: wits.World, dt: number) runs every tick, before the agents
---@field draw? fun(world: wits.World, g: wits.Canvas) adds to the picture
---@field report? fun(world: wits.World): table<string, number|string|boolean>
---@field always? table<string, wits.Property> by name; one that is false after a tick is a fault
---@field sometimes? table<string, wits.Property> by name; what `wits explore` must bring about
---@field novelty? fun(world: wits.World): any a measure of progress, for `wits explore`

---Says whether something is so, and may add a reason why not. It cannot change the world.
---@alias wits.Property fun(world: wits.World): any, string?

---@class wits.LoadOptions: wits.WorldOptions
---@field params? table<string, any> overrides of the scene's
---@field globals? table<string, any> the host's own, for scripts to use
---@field setup? boolean false to run neither `setup` nor `update`
---@field path? string[] further folders for `require`
---@field read? fun(path: string): string? gives scripts and maps, in place of the disk
---@field record? string a file in which to record the run, for `wits replay`
---@field saved? string what `world:save` gave, to go on from
