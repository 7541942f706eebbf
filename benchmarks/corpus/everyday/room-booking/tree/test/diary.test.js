const test = require('node:test');
const assert = require('node:assert/strict');
const { Diary, ClashError } = require('../lib/diary');

test('confirms a booking by mail', async (t) => {
  const mailer = { confirm: t.mock.fn() };
  await new Diary(mailer).book('Oak', '09:00-10:00', 'ana');
  assert.equal(mailer.confirm.mock.callCount(), 1);
  assert.deepEqual(mailer.confirm.mock.calls[0].arguments, ['ana', 'Oak 09:00-10:00']);
});

test('rooms are independent', async () => {
  const diary = new Diary({ confirm() {} });
  await diary.book('Oak', '09:00-10:00', 'ana');
  await diary.book('Elm', '09:00-10:00', 'raj');
  assert.deepEqual(diary.agenda('Elm'), ['09:00-10:00 raj']);
});

test('a clash names the holder', async () => {
  const diary = new Diary({ confirm() {} });
  await diary.book('Oak', '09:00-10:00', 'ana');
  await assert.rejects(diary.book('Oak', '09:30-11:00', 'raj'), /held by ana/);
});

test('meetings can be back to back', async () => {
  const diary = new Diary({ confirm() {} });
  await diary.book('Oak', '10:00-11:00', 'raj');
  await diary.book('Oak', '09:00-10:00', 'ana');
  assert.deepEqual(diary.agenda('Oak'), ['09:00-10:00 ana', '10:00-11:00 raj']);
});

test('a booking cannot surround another', async () => {
  const diary = new Diary({ confirm() {} });
  await diary.book('Oak', '14:00-14:30', 'ana');
  await assert.rejects(diary.book('Oak', '13:00-16:00', 'raj'), ClashError);
});

test('four hours is the limit', async () => {
  const diary = new Diary({ confirm() {} });
  await diary.book('Oak', '08:00-12:00', 'ana');
  await assert.rejects(diary.book('Elm', '08:00-12:01', 'ana'), /too long/);
});
