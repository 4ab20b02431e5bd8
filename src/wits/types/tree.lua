---@meta _

---A behaviour tree, or a part of one.
---@class wits.Node

---@class wits.Option
---@field [1] wits.Node
---@field score fun(self: wits.Agent): number

---@class wits.Options
---@field [integer] wits.Option
---@field inertia? wits.Amount 0 by default

---@class wits.StepSpec
---@field [1] wits.Node
---@field needs? table<string, boolean>
---@field gives table<string, boolean>
---@field cost? wits.Amount 1 by default

---@class wits.PlanSpec
---@field [integer] wits.StepSpec
---@field goal table<string, boolean>
---@field facts fun(self: wits.Agent): table<string, boolean?> a missing one is false

---It gets the finding of the nearest `condition`, `during` or `claim` that led to it.
---@alias wits.Action async fun(self: wits.Agent, finding: any): any, any

---@class wits.tree
local tree = {}

---Runs the children in order, until one fails.
---@param children wits.Node[]
---@return wits.Node
function tree.sequence(children) end

---Runs the children in order, until one succeeds.
---@param children wits.Node[]
---@return wits.Node
function tree.selector(children) end

---A selector that tries the earlier children again at each think.
---@param children wits.Node[]
---@return wits.Node
function tree.priority(children) end

---Runs all the children at once; fails with any, and succeeds with all.
---@param children wits.Node[]
---@return wits.Node
function tree.parallel(children) end

---Runs one child, drawn from the world's random stream.
---@param children wits.Node[]
---@return wits.Node
function tree.random(children) end

---Runs the option that scores highest at each think, or the next best if that fails. The running
---option has `inertia` added to its score.
---@param options wits.Options
---@return wits.Node
function tree.utility(options) end

---Finds the cheapest sequence of steps from the facts to the goal, and runs it.
---@param plan wits.PlanSpec
---@return wits.Node
function tree.plan(plan) end

---Turns the child's success into failure, and its failure into success.
---@param child wits.Node
---@return wits.Node
function tree.invert(child) end

---Repeats the child until it fails, or has succeeded so many times.
---@param times wits.Amount
---@param child wits.Node
---@return wits.Node
---@overload fun(child: wits.Node): wits.Node
function tree.loop(times, child) end

---Aborts the child and fails, if it is still running after some time.
---@param seconds wits.Amount
---@param child wits.Node
---@return wits.Node
function tree.timeout(seconds, child) end

---Fails for some time after the child has ended, even if the state is left in between.
---@param seconds wits.Amount
---@param child wits.Node
---@return wits.Node
function tree.cooldown(seconds, child) end

---Runs the child while the sense holds; aborts it and fails when the sense does not.
---@param sense wits.Sense
---@param child wits.Node
---@return wits.Node
function tree.during(sense, child) end

---Holds a claim while the child runs, and fails if there is none to be had.
---@param what wits.Claimable|fun(self: wits.Agent): wits.Claimable?
---@param capacity wits.Amount
---@param child wits.Node
---@return wits.Node
---@overload fun(what: wits.Claimable|function, child: wits.Node): wits.Node
function tree.claim(what, capacity, child) end

---Succeeds if the sense holds.
---@param sense wits.Sense
---@return wits.Node
function tree.condition(sense) end

---Succeeds after some time.
---@param seconds wits.Amount
---@return wits.Node
function tree.wait(seconds) end

---Runs a function as a coroutine, which may wait and await. It fails by returning `false`, or
---`nil` and a reason.
---@param name string shown in traces
---@param fn wits.Action
---@return wits.Node
---@overload fun(fn: wits.Action): wits.Node
function tree.action(name, fn) end
