---@meta

---@class wits.SpawnOptions: wits.Body
---@field brain? wits.Machine|string a machine, or its name in the scene
---@field state? string to start in
---@field name? string
---@field tags? string[]
---@field data? table copied, shallowly, onto the agent

---@class wits.World
local World = {}

---Stops early after a tick in which the scene calls `finish`.
---@param ticks integer? 1 by default
function World:step(ticks) end

---@param seconds number
function World:run(seconds) end

---@param condition fun(world: wits.World): any
---@param seconds number
---@return boolean held
function World:run_until(condition, seconds) end

---While paused, only input and the scene's `update` go on.
---@param on boolean
function World:pause(on) end

---Ends a headless run.
function World:finish() end

---@return number seconds
function World:time() end

---@return integer
function World:ticks() end

---The same scripts, seed and input give the same hash.
---@return string
function World:hash() end

---As math.random, from the world's own stream.
---@param m integer
---@param n integer?
---@return integer
---@overload fun(self: wits.World): number
function World:random(m, n) end

---@param options wits.SpawnOptions?
---@return wits.Agent
function World:spawn(options) end

---In order of id.
---@param tag string?
---@return wits.Agent[]
function World:agents(tag) end

---Fires the event at everyone in the audience whose machine names it.
---@param event string
---@param payload any?
---@param audience string|wits.Agent[]|nil a tag or a list; everyone by default
function World:broadcast(event, payload, audience) end

---@param x number
---@param y number
---@param tag string? nil is anyone
---@param range number? nil is unlimited
---@param filter (fun(other: wits.Agent): any)?
---@return wits.Agent? agent, number? distance
function World:nearest(x, y, tag, range, filter) end

---Nearest first.
---@param x number
---@param y number
---@param tag string?
---@param range number?
---@param filter (fun(other: wits.Agent): any)?
---@return wits.Agent[]
function World:within(x, y, tag, range, filter) end

---@param x number
---@param y number
---@param tag string?
---@param range number?
---@param filter (fun(other: wits.Agent): any)?
---@return integer
function World:count_within(x, y, tag, range, filter) end

---Where the line first meets a wall, if it does.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@return number? x, number? y
function World:raycast(x0, y0, x1, y1) end

---The shortest eight-way path between the centres of two cells.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@return { x: number, y: number }[]? points
---@return number|string length or the reason
function World:path(x0, y0, x1, y1) end

---@param x number
---@param y number
---@return boolean
function World:is_wall(x, y) end

---@param x number
---@param y number
---@param solid boolean
function World:set_wall(x, y, solid) end
