---@meta _

---@class wits.Limits
---@field seconds? number for one callback
---@field agents? integer
---@field events? integer waiting in the queue; and as many again on timers
---@field memory? integer bytes
---@field script? integer bytes in one file

---@class wits.Fault
---@field message string with the file, line, agent, state and tick
---@field traceback string
---@field agent? wits.Agent nil for a fault in the scene's `update`
---@field state? string
---@field tick integer

---@class wits.TerrainSettings
---@field cost? number|false of a metre, to paths; 1 by default, and false stops bodies
---@field speed? number multiplies the speed of whoever is in it
---@field opaque? boolean whether it stops sight

---@class wits.DistancesOptions
---@field radius? number of the body; 0.5 by default
---@field costs? table<string, number|false> in place of the world's, by terrain

---@class wits.PathOptions: wits.DistancesOptions
---@field partial? boolean with no way there, go as near as possible

---What it cost to get from one point to each cell, when the field was made.
---@class wits.Distances
local Distances = {}

---@param x number
---@param y number
---@return number? cost nil if it is more than the field's range
function Distances:at(x, y) end

---@class wits.NoiseOptions
---@field source? wits.Agent only those who perceive its tag hear it
---@field awareness? number 0.5 by default

---@class wits.LinkOptions
---@field terrain? string
---@field length? number metres; the straight distance by default
---@field one_way? boolean

---@class wits.Link
local Link = {}

---Removing it again does nothing.
function Link:remove() end

---@class wits.WorldSettings
---@field seed? integer 1 by default
---@field tick? number seconds; 1/60 by default
---@field bounds? number[] `{ x0, y0, x1, y1 }`
---@field map? string the path of a Tiled or Moving AI map
---@field cell? number metres along the side of a map's cell; 1 by default
---@field terrain? table<string, wits.TerrainSettings>
---@field threads? integer 1 by default
---@field limits? wits.Limits
---@field on_fault? fun(fault: wits.Fault)
---@field on_transition? fun(agent: wits.Agent, from: string, to: string, event: string?)

---@class wits.WorldOptions: wits.WorldSettings
---@field interactive? boolean whether someone is there to play; the window sets it

---@class wits.SpawnOptions: wits.Body
---@field brain? wits.Machine|string a machine, or its name in the scene
---@field state? string to start in
---@field name? string
---@field tags? string[]
---@field data? table copied, shallowly, onto the agent

---@class wits.World
---@field params table<string, any> the scene's, with any overrides
---@field data table<any, any> the scene's lasting values
---@field map? wits.Map
---@field interactive boolean whether someone is there to play, as in the window; read-only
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
---@param on boolean? true by default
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

---The agents that hold a claim on it, the earliest first.
---@param what wits.Claimable
---@return wits.Agent[]
function World:claimants(what) end

---Fires the event at everyone in the audience whose machine names it.
---@param event string
---@param payload any?
---@param audience string|wits.Agent[]|nil a tag or a list; everyone by default
function World:broadcast(event, payload, audience) end

---Makes those aware of it whose way there is at most the range times their hearing.
---@param x number
---@param y number
---@param range number
---@param options wits.NoiseOptions?
function World:noise(x, y, range, options) end

---Passes a memory on. Older news never replaces newer.
---@param memory wits.Memory|wits.Point
---@param audience string|wits.Agent[]|nil a tag or a list; everyone by default
function World:tell(memory, audience) end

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

---The cheapest eight-way path between two cells, for a body of some radius.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param options? wits.PathOptions
---@return { x: number, y: number }[]? points
---@return number|string length or the reason
---@return number? cost
function World:path(x0, y0, x1, y1, options) end

---The cost of getting from a point to every cell within `range`.
---@param x number
---@param y number
---@param range number
---@param options? wits.DistancesOptions
---@return wits.Distances
function World:distances(x, y, range, options) end

---@param x number
---@param y number
---@return boolean
function World:is_wall(x, y) end

---@param x number
---@param y number
---@param solid boolean
function World:set_wall(x, y, solid) end

---@param x number
---@param y number
---@return string? name nil for plain ground
function World:terrain_at(x, y) end

---@param x number
---@param y number
---@param name string? nil for plain ground
function World:set_terrain(x, y, name) end

---Joins two points, as stairs, a jump or a teleporter do.
---@param from wits.Point
---@param to wits.Point
---@param options wits.LinkOptions?
---@return wits.Link
function World:link(from, to, options) end

---The agent with that name; the oldest, if several have it.
---@param name string
---@return wits.Agent?
function World:find(name) end

---@param key string SDL's name for it on a US keyboard, in lower case
---@return boolean
function World:key_down(key) end

---True for the one tick after the key went down.
---@param key string
---@return boolean
function World:key_pressed(key) end

---The direction held on the arrow keys or WASD: each of dx and dy is -1, 0 or 1.
---@return integer dx, integer dy
function World:arrows() end

---Where the pointer is, in metres, and whether its button is down; nil without one.
---@return number? x, number? y, boolean? down
function World:pointer() end

---Holds a key down, as a player would.
---@param key string
function World:press(key) end

---@param key string
function World:release(key) end

---Moves the pointer, as a player would; with no arguments, takes it away.
---@param x number?
---@param y number?
---@param down boolean?
function World:set_pointer(x, y, down) end

---Runs the scene's scripts again and swaps them in, or changes nothing and says why.
---@return true? reloaded
---@return string summary or the reason
function World:reload() end

---The whole world as a string, for the option `saved` of `wits.load`. It changes nothing.
---@return string? save
---@return string? reason such as a field that holds a closure
function World:save() end

---A module as the scene's scripts have it.
---@param module string
---@return any
function World:require(module) end

---What the scene's `report` returns; empty if it has none.
---@return table<string, number|string|boolean>
function World:report() end
