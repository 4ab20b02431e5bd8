-- Why an agent is doing what it does: its latest think, and the present tick, run again.

---@param timeline wits.Timeline
---@param id integer an agent's
---@return wits.Explanation[] the earlier first; none for an agent that has not yet had a tick
return function(timeline, id)
  local session, player, take = timeline.session, timeline.player, timeline:take()
  local present = session.status.ticks
  local think = session:ask("last_think", id) or present
  return player:aside(function()
    local explanations = {}
    for _, tick in ipairs(think < present and { think, present } or { present }) do
      if tick > 0 then
        local step = take:step_of(tick)
        player:seek(take, take:moment(step - 1, take:arrival(step).count))
        player.spoilt = true
        local sound, explanation = session.run:request("past", "explain", id)
        explanations[#explanations + 1] = sound and explanation or nil
      end
    end
    return explanations
  end)
end
