-- How many random cases a property spec draws. WITS_TRIALS multiplies them, for a long run.
return function(usual)
  return math.floor(usual * math.max(tonumber(os.getenv "WITS_TRIALS") or 1, 1))
end
