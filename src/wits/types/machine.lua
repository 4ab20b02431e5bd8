---@meta _

---@class wits.Back

---@class wits.EdgeSpec
---@field to? string|string[]|wits.Back without it, the state is not left
---@field guard? fun(self: wits.Agent, payload: any): any
---@field action? fun(self: wits.Agent, payload: any)

---@class wits.RuleSpec: wits.EdgeSpec
---@field [1]? wits.Sense without it, the rule is also checked after every change of state

---For each event a state's name, an edge, or a list of edges: the first whose guard passes.
---@alias wits.On table<string, string|wits.Back|wits.EdgeSpec|wits.EdgeSpec[]>

---@class wits.PerceptionSpec
---@field tag? string anyone by default
---@field range? wits.Amount unlimited by default
---@field fov? wits.Amount the full angle; all round by default
---@field filter? wits.Filter whether the other can be seen
---@field notice? number|fun(self: wits.Agent, other: wits.Agent, distance: number): number 0.5 s
---@field forget? number seconds out of view to lose full awareness; 10 by default
---@field hearing? number multiplies the range of a noise; 1 by default

---A copy of what an agent knows of another. It serves as a point.
---@class wits.Memory
---@field agent? wits.Agent nil for a noise with no source
---@field x number where it was last perceived
---@field y number
---@field awareness number from 0 to 1
---@field visible boolean
---@field by "sight"|"sound"|"word"
---@field time number when it was last perceived

---@class wits.MachineOptions
---@field think? number seconds between thinks; every tick by default
---@field initial? string|string[] the first state by default
---@field perception? wits.PerceptionSpec|wits.PerceptionSpec[] goes on in every state
---@field on? wits.On applies in every state
---@field when? wits.RuleSpec[] applies in every state

---@class wits.StateSpec
---@field enter? fun(self: wits.Agent, payload: any, from: string?, event: string?)
---@field exit? fun(self: wits.Agent, to: string?, event: string?)
---@field stay? fun(self: wits.Agent, dt: number) every tick
---@field reason? fun(self: wits.Agent, dt: number): string?, any every think; may return an event
---@field act? fun(self: wits.Agent, dt: number) every think, after `reason`
---@field run? async fun(self: wits.Agent, payload: any): string?, any a coroutine, after `enter`
---@field tree? wits.Node ticked every think
---@field on? wits.On
---@field when? wits.RuleSpec[] checked in order, every tick
---@field parent? string
---@field initial? string|string[] its first child by default
---@field parallel? boolean all its children are active at once
---@field history? "shallow"|"deep" stands for where its parent last was
---@field interrupt? boolean entering it suspends the active states

---@class wits.Machine
---@field name string
local Machine = {}

---Adds a state. The first is the initial one, unless the machine's options name another.
---@param name string
---@param spec wits.StateSpec?
---@return wits.Machine self
function Machine:state(name, spec) end

---Removes a state, those inside it and the edges that lead to them. Agents there go to the initial
---state of the parent.
---@param name string
---@return wits.Machine self
function Machine:remove_state(name) end

---Adds what `on = { [event] = edge }` would have.
---@param from string
---@param event string
---@param edge string|wits.Back|wits.EdgeSpec|wits.EdgeSpec[]
---@return wits.Machine self
function Machine:add_transition(from, event, edge) end

---@param from string
---@param event string
---@return wits.Machine self
function Machine:remove_transition(from, event) end
