---@meta _

---What `require "wits.assert"` adds to busted's `assert`.
---@class luassert.internal
---@field in_state fun(agent: wits.Agent, state: string, message: string?)
---@field not_in_state fun(agent: wits.Agent, state: string, message: string?)
---@field took fun(agent: wits.Agent, from: string, to: string, message: string?)
---@field not_took fun(agent: wits.Agent, from: string, to: string, message: string?)
---@field within fun(agent: wits.Agent, target: wits.Target, range: number, message: string?)
---@field not_within fun(agent: wits.Agent, target: wits.Target, range: number, message: string?)
