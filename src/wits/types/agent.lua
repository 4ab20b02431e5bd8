---@meta _

---@class wits.GoOptions
---@field within? number how near is near enough
---@field partial? boolean whether to go as near as it can when there is no way

---@alias wits.Point { x: number, y: number }|number[]
---@alias wits.Target wits.Agent|wits.Point

---@alias wits.Setting
---| "x"
---| "y"
---| "vx"
---| "vy"
---| "heading"
---| "speed"
---| "turn_rate"
---| "acceleration"
---| "radius"
---| "color"
---| "visible"
---| "avoid"
---| "costs"
---| "driven"

---@class wits.Body
---@field x? number
---@field y? number
---@field vx? number
---@field vy? number
---@field heading? number radians
---@field speed? number 1 by default
---@field turn_rate? number unlimited by default
---@field acceleration? number unlimited by default
---@field radius? number 0.5 by default
---@field color? wits.Color
---@field visible? boolean
---@field avoid? false|"push"|"steer"
---@field costs? table<string, number|false> by terrain, in place of the world's
---@field driven? boolean an outside engine owns the position
---@field solid? boolean whether others keep clear of it; true by default

---@class wits.Transition
---@field tick integer
---@field from string
---@field to string
---@field event? string

---@class wits.Timer
---@field cancel fun(self: wits.Timer): boolean whether it was still to come

---An agent may hold any field, so a misspelt method is not undefined. Instead an unknown field, if
---called, takes this rather than an agent, and the editor reports the mismatch.
---@class wits.NoSuchMethod

---An agent is its own blackboard: `self.hp = 3`.
---@class wits.Agent
---@field id integer
---@field name? string
---@field world wits.World
---@field [string] any|fun(self?: wits.NoSuchMethod|boolean|number|string|function, ...): any
local Agent = {}

---@return number x, number y
function Agent:position() end

---@return number vx, number vy
function Agent:velocity() end

---@param setting wits.Setting
---@return any
function Agent:get(setting) end

---@param settings wits.Body
function Agent:set(settings) end

---@param tag string
function Agent:add_tag(tag) end

---@param tag string
function Agent:remove_tag(tag) end

---@param tag string
---@return boolean
function Agent:has_tag(tag) end

---Vanishes from queries at once. After its exits it keeps its fields, and its other methods raise.
function Agent:despawn() end

---@return boolean
function Agent:exists() end

---The first active leaf.
---@return string?
function Agent:state() end

---All the active leaves.
---@return string[]
function Agent:states() end

---Whether the state is active, as a leaf or as an ancestor of one.
---@param name string
---@return boolean
function Agent:in_state(name) end

---@return number seconds
function Agent:time_in_state() end

---Recent transitions, oldest first.
---@return wits.Transition[]
function Agent:history() end

---@param event string
---@param payload any?
function Agent:fire(event, payload) end

---Goes to a state with no need of an edge.
---@param state string
---@param payload any?
function Agent:switch(state, payload) end

---The timer outlives the state that set it.
---@param seconds number
---@param event string
---@param payload any?
---@return wits.Timer
function Agent:fire_after(seconds, event, payload) end

---Only in a state's `run` or a tree's action.
---@async
---@param seconds number
function Agent:wait(seconds) end

---Only in a state's `run` or a tree's action.
---@async
---@param what wits.Sense|string a sense, or an event
---@param timeout number?
---@return any found the finding or payload, `true` if there is none, nil on timeout
---@return "timeout"? reason
function Agent:await(what, timeout) end

---@param target wits.Target
---@return number
---@overload fun(self: wits.Agent, x: number, y: number): number
function Agent:distance(target) end

---@param tag string? nil is anyone
---@param range number? nil is unlimited
---@param filter wits.Filter?
---@return wits.Agent? agent, number? distance
function Agent:nearest(tag, range, filter) end

---Nearest first.
---@param tag string?
---@param range number?
---@param filter wits.Filter?
---@return wits.Agent[]
function Agent:within(tag, range, filter) end

---@param tag string?
---@param range number?
---@param filter wits.Filter?
---@return integer
function Agent:count_within(tag, range, filter) end

---Whether no wall is in the way.
---@param target wits.Target
---@return boolean
---@overload fun(self: wits.Agent, x: number, y: number): boolean
function Agent:can_see(target) end

---Goes straight for the target, and never overshoots.
---@param target wits.Target
---@param options { within: number? }?
---@overload fun(self: wits.Agent, x: number, y: number, options: { within: number? }?)
function Agent:seek(target, options) end

---Heads for where the other will be.
---@param agent wits.Agent
---@param options { within: number? }?
function Agent:pursue(agent, options) end

---Goes round walls. With no way there, it stops.
---@param target wits.Target
---@param options wits.GoOptions?
---@return true? going, string? reason
---@overload fun(self, x: number, y: number, options: wits.GoOptions?): true?, string?
function Agent:go_to(target, options) end

---@param target wits.Target
---@overload fun(self: wits.Agent, x: number, y: number)
function Agent:flee(target) end

---Flees from where the other will be.
---@param agent wits.Agent
function Agent:evade(agent) end

---Given equal points again, it resumes where it broke off.
---@param route wits.Point[]
---@param options { loop: boolean?, within: number? }?
function Agent:follow(route, options) end

---The vector is clamped to length 1, and multiplied by `speed`.
---@param dx number
---@param dy number
function Agent:move(dx, dy) end

function Agent:wander() end

---@param tag string?
---@param range number
---@param weights { separation: number?, alignment: number?, cohesion: number? }?
function Agent:flock(tag, range, weights) end

function Agent:stop() end

---The standing order's name, and its agent, point, next waypoint, direction or tag.
---@return string kind, any target
function Agent:order() end

---Turns to look, whatever the order. With no argument it lets go.
---@param target wits.Target|number|nil a number is an angle
---@overload fun(self: wits.Agent, x: number, y: number)
function Agent:face(target) end
