-- All that concerns snapshots, one step a call. Their chunks are the fields "id:index" of one hash.
local OK, steps = {'status', 'ok'}, {}

local function chunk_name(index) return request.id .. ':' .. index end

local function is_listed(id) return state.newest and (id == id_of(state.newest) or id == id_of(state.oldest)) end

local function delete_unlisted_chunks()
  for _, name in ipairs(redis.call('HKEYS', snapshots)) do
    local id = id_of(name)
    if not is_listed(id) and id ~= state.draft then redis.call('HDEL', snapshots, name) end
  end
end

-- Whether the fields of meta are still as a migration has read them.
local function is_as_expected()
  for name, value in string.gmatch(request.expected or '', '(%w+)=(%S*)') do
    if (redis.call('HGET', meta, name) or '') ~= value then return false end
  end
  return true
end

function steps.contents()
  if state.newest then return {'status', 'snapshots', 'oldest', state.oldest, 'newest', state.newest} end
  -- The state key was deleted or evicted. Starting empty would delete the snapshot that it listed.
  local has_lost_state = not state.draft and redis.call('HLEN', snapshots) > 0
  if has_lost_state or redis.call('XLEN', log) > 0 then return {'status', 'remnants'} end
  return {'status', 'nothing'}
end

function steps.read()
  local is_there = is_listed(request.id) and redis.call('HEXISTS', snapshots, chunk_name(0)) == 1
  if not is_there then return DIVERGED end
  return {'status', 'ok', 'chunk', redis.call('HGET', snapshots, chunk_name(request.index))}
end

function steps.probe()
  set('probed', wall)
  return OK
end

function steps.leave()
  set('seen:' .. request.replica, false)
  return OK
end

-- A replacement goes before a checkpoint, which would be of no use after it.
function steps.begin()
  local goes_first = request.purpose ~= 'checkpoint' and state.writer_purpose == 'checkpoint'
  if has_other_writer() and not goes_first then return {'status', 'busy'} end
  write_even_if_full()
  set('writer', request.replica)
  set('writer_purpose', request.purpose)
  set('writer_seen', wall)
  set('draft', request.id)
  delete_unlisted_chunks()
  return OK
end

function steps.add()
  if state.draft ~= request.id then return DIVERGED end
  write_even_if_full()
  redis.call('HSET', snapshots, chunk_name(request.index), request.chunk)
  set('writer_seen', wall)
  return OK
end

function steps.renew()
  if state.draft ~= request.id then return DIVERGED end
  write_even_if_full()
  set('writer_seen', wall)
  return OK
end

function steps.abandon()
  if state.draft == request.id then end_draft() end
  return OK
end

-- Whether the draft holds a state that every replica has passed through, or will.
local function follows_from_log(number, token)
  if request.purpose == 'recovery' then return true end
  if not state.newest then return request.purpose == 'replacement' and is_as_expected() end
  if is_end(number, token) then return true end
  local following = request.purpose == 'checkpoint' and entry_after(number, token)
  return following and tonumber(following.time) >= tonumber(request.time) and number >= number_of(state.newest)
end

-- A failover may have lost some.
local function has_all_chunks()
  for index = 0, request.chunks - 1 do
    if redis.call('HEXISTS', snapshots, chunk_name(index)) == 0 then return false end
  end
  return true
end

function steps.publish()
  if state.draft ~= request.id then return DIVERGED end
  local is_sound = follows_from_log(tonumber(request.after_number), request.after_token) and has_all_chunks()
  write_even_if_full()
  end_draft()
  if is_sound and request.purpose == 'checkpoint' then
    set('newest', request.snapshot)
    set('time', math.max(state.time, request.time))
  elseif is_sound then
    if request.purpose == 'recovery' or not state.newest then begin_roll_call() end
    redis.call('DEL', log, meta, unpack(KEYS, 5))
    -- This leaves an empty stream, so that all four keys exist.
    redis.call('XADD', log, 'MAXLEN', '0', entry_id(number_of(request.snapshot)), '', '')
    set('oldest', request.snapshot)
    set('newest', request.snapshot)
    set('time', request.time)
    set('number', number_of(request.snapshot))
    set('token', request.id)
  end
  if is_sound then redis.call('HSET', meta, 'format', request.format) end
  delete_unlisted_chunks()
  return is_sound and OK or DIVERGED
end

function steps.trim()
  if not state.newest then return DIVERGED end
  local through = math.min(request.through, number_of(state.newest))
  redis.call('XTRIM', log, 'MINID', entry_id(through + 1))
  if number_of(state.oldest) < through or through == number_of(state.newest) then set('oldest', state.newest) end
  delete_unlisted_chunks()
  return OK
end

local reply = steps[request.step]()
save()
return reply
