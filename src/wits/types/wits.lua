---@meta wits
-- This folder describes the whole public API, for editors. Nothing in it is ever run.

---What can be claimed: an agent, the cell that a point is in, or a name.
---@alias wits.Claimable wits.Agent|wits.Point|string

---It also ends as a `<close>` variable, and with the state or tree action that took it.
---@class wits.Claim
---@field release fun(self: wits.Claim): boolean whether it had not ended yet

---@class wits.PickOptions
---@field tag? string picks among the agents with this tag, and not among cells
---@field range? number the most that the way there may cost; required for cells
---@field hidden_from? wits.Target
---@field visible_from? wits.Target
---@field around? wits.Target what `min` and `max` are measured from; the agent itself by default
---@field min? number metres
---@field max? number metres
---@field filter? fun(candidate: any, self: wits.Agent): any
---@field score? fun(candidate: any, self: wits.Agent, cost: number): number the highest wins

---@class wits
---@field version string such as "1.1.0"
---@field sense wits.sense
---@field tree wits.tree
---@field back wits.Back as an edge's `to`, resumes the states that an interrupt suspended
local wits = {}

---Starts a machine, which `machine:state` then gives its states.
---@param name string
---@param options wits.MachineOptions?
---@return wits.Machine
function wits.machine(name, options) end

---Makes an empty world.
---@param options wits.WorldOptions?
---@return wits.World
function wits.world(options) end

---Loads a scene and sets it up, or raises.
---@param path string a folder with a main.lua, or one Lua file
---@param options wits.LoadOptions?
---@return wits.World
function wits.load(path, options) end

---Copies of the agent's memories, strongest first.
---@param agent wits.Agent
---@return wits.Memory[]
function wits.memories(agent) end

---Drops the agent's memory of another, or all that it has.
---@param agent wits.Agent
---@param other wits.Agent|wits.Memory|nil
function wits.forget(agent, other) end

---Reserves something for the agent, unless `capacity` others have.
---@param agent wits.Agent
---@param what wits.Claimable
---@param capacity number? 1 by default
---@return wits.Claim? claim
---@return "taken"|"despawned"|"faulted"|nil reason
function wits.claim(agent, what, capacity) end

---Gives the best cell or agent that the agent can reach and that others' claims have not filled.
---With no `score`, that is the cheapest to reach.
---@param agent wits.Agent
---@param options wits.PickOptions
---@return any best an agent, the centre of a cell, or nil
---@return number? cost of the way there
function wits.pick(agent, options) end

return wits
