---@meta wits.host.callback

---From inside a run, calls one of its host's services. Only plain data passes.
---@param name string
---@return any ...
return function(name, ...) end
