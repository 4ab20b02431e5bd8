-- The last `wits.pick` of the selected agent.

---Also starts taking notes of that agent's picks, and stops for any other.
---@param server wits.Server
---@param id? integer
---@param known? integer the version that the client has
---@return { version: integer, notes: wits.PickNotes? }? last without the notes if they are known
return function(server, id, known)
  local internals = server.internals
  if not (internals.pick_watch and internals.pick_watch.id == id) then
    internals.pick_watch = id and { id = id }
  end
  local notes = id and internals.core.agent_with_id(id) and internals.pick_watch.latest
  if not notes then return nil end
  local version = server:version_of(notes)
  return { version = version, notes = version ~= known and notes or nil }
end
