-- Why an agent is doing what it does: its latest think, and the present tick, run again.

---@param timeline wits.Timeline
---@param id integer an agent's
---@return wits.Explanation[] the earlier first; none for an agent that has not yet had a tick
return function(timeline, id)
  local connection, player, log = timeline.connection, timeline.player, timeline:log()
  local present = connection.status.ticks
  local think = connection:request("last_think", id) or present
  return player:detour(function()
    local explanations = {}
    for _, tick in ipairs(think < present and { think, present } or { present }) do
      if tick > 0 then
        local step = log:step_of(tick)
        player:seek(log, log:moment(step - 1, log:arrival(step).count))
        player.dirty = true
        explanations[#explanations + 1] = connection:request("explain", id)
      end
    end
    return explanations
  end)
end
