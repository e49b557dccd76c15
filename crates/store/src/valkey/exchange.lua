-- One round trip of a replica: read on from its cursor, append its commands, and settle what it has decided.
-- An entry's id is its time and its number. Its mark, the id and a random token, names the whole log up to it.
local log, facts, meta = KEYS[1], KEYS[2], KEYS[3]
local format, settings, retention, now, token, commands, clears = unpack(ARGV, 1, 7)
local epoch, cursor, mark, own_time, own_settled, trim_before = unpack(ARGV, 8, 13)
local PAGE_BYTES, PAGE_ENTRIES = 4 * 1024 * 1024, 2000

local function number_of(id) return tonumber(string.match(id, '%d+$')) end
local function last_of(stream) return redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1] end
local function mark_of(entry) return entry[1] .. entry[2][4] end

local state, stored = {}, redis.call('HGETALL', meta)
for at = 1, #stored, 2 do state[stored[at]] = stored[at + 1] end
if (state.format or format) ~= format then return {'format', state.format} end
if (state.settings or settings) ~= settings then return {'settings', state.settings} end
local clock, number, settled = tonumber(state.clock or 0), tonumber(state.number or 0), tonumber(state.settled or 0)
if now == '' then
  local time = redis.call('TIME')
  now = time[1] * 1000 + math.floor(time[2] / 1000)
end
local must_save = not state.settings

-- A clock that fell further behind than the retention starts again, empty.
if clock - now > tonumber(retention) then
  redis.call('DEL', log, facts)
  clock, state.entries = 0, nil
end

-- The log is new, or was changed from outside. A new epoch has every replica rebuild from what is there.
local has_all_facts = tonumber(state.facts) == redis.call('XLEN', facts)
if not has_all_facts or tonumber(state.entries) ~= redis.call('XLEN', log) then
  local last, last_facts = last_of(log), last_of(facts)
  if last then
    for _, entry in ipairs({last, last_facts}) do
      clock, number = math.max(clock, string.match(entry[1], '%d+')), math.max(number, number_of(entry[1]))
    end
    if not has_all_facts then settled = last_facts and number_of(last_facts[1]) or 0 end
  else
    redis.call('DEL', log, facts)
  end
  state.epoch, state.head, must_save = token, last and mark_of(last) or token, true
end

local function entries_after(id) return redis.call('XRANGE', log, '(' .. id, '+', 'COUNT', 4) end
local function is_in_step()
  if epoch ~= state.epoch or settled < tonumber(own_settled) then return false end
  if mark == state.head then return true end
  local following = redis.call('XRANGE', log, '(' .. cursor, '+', 'COUNT', 1)[1]
  if following and following[2][6] == mark then return true end
  local own = redis.call('XRANGE', log, cursor, cursor)[1]
  return own ~= nil and mark_of(own) == mark
end

local status, page, decided_through = 'astray', {}, number_of(cursor)
clock = math.max(clock, now)
if epoch == '' or is_in_step() then
  clock = math.max(clock, own_time)
  local bytes = 0
  while mark ~= state.head and bytes < PAGE_BYTES and #page < PAGE_ENTRIES do
    local entries = entries_after(cursor)
    if #entries == 0 then mark = state.head end
    for _, entry in ipairs(entries) do
      local fields, is_settled = entry[2], number_of(entry[1]) <= settled
      local decided = is_settled and redis.call('XRANGE', facts, entry[1], entry[1])[1]
      cursor, mark, bytes = entry[1], mark_of(entry), bytes + #fields[8]
      page[#page + 1] = {cursor, fields[2], fields[4], fields[8], decided and decided[2][2] or false}
      -- An earlier try got through, and only its reply was lost. WAIT needs a write on this connection.
      if fields[4] == token then commands, must_save = '', true end
    end
  end
  status = mark == state.head and 'current' or 'behind'

  if status == 'current' and commands ~= '' then
    local id = string.format('%d-%d', clock, number + 1)
    -- Once a script has written, even to no effect, a full server lets it finish.
    if clears == '1' then redis.call('XTRIM', log, 'MINID', 0) end
    local added = redis.pcall('XADD', log, id, 'format', format, 'token', token, 'after', mark, 'commands', commands)
    if type(added) == 'table' and added.err then
      if not string.find(added.err, 'OOM') then return added end
      status = 'full'
    else
      cursor, mark, number, must_save = id, id .. token, number + 1, true
      state.head, page[#page + 1] = mark, {id, format, token, '', false}
    end
  end

  -- Trimming comes first, so that a full server lets the rest be written.
  if trim_before ~= '' and epoch ~= '' then
    redis.call('XTRIM', log, 'MINID', trim_before)
    for at = 14, #ARGV, 2 do
      if number_of(ARGV[at]) > settled then redis.call('XADD', facts, ARGV[at], 'facts', ARGV[at + 1]) end
    end
    redis.call('XTRIM', facts, 'MINID', trim_before)
    settled, must_save = math.max(settled, decided_through), true
  end
end

if must_save then
  redis.call('HSET', meta, 'format', format, 'settings', settings, 'epoch', state.epoch, 'head', state.head,
    'clock', clock, 'number', number, 'settled', settled,
    'entries', redis.call('XLEN', log), 'facts', redis.call('XLEN', facts))
elseif clock ~= tonumber(state.clock) then
  -- No later entry may be older than what a reader has seen. A primary that has been demoted fails here.
  local saved = redis.pcall('HSET', meta, 'clock', clock)
  if type(saved) == 'table' and not string.find(saved.err, 'OOM') then return saved end
end
return {status, {state.epoch, cursor, mark, clock, settled, page}}
