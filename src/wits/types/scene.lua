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

---@class wits.LoadOptions: wits.WorldOptions
---@field params? table<string, any> overrides of the scene's
---@field globals? table<string, any> the host's own, for scripts to use
---@field setup? boolean false to run neither `setup` nor `update`
---@field path? string[] further folders for `require`
---@field read? fun(path: string): string? gives scripts and maps, in place of the disk
---@field record? string a file in which to record the run, for `wits replay`
---@field saved? string what `world:save` gave, to go on from
