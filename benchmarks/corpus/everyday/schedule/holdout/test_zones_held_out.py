import datetime

import pytz

import schedule
from test_schedule import make_mock_job, mock_datetime


def test_next_run_is_within_a_day_and_at_the_right_time():
    for zone in ("Pacific/Auckland", "America/Los_Angeles", "Asia/Tokyo", "UTC"):
        for hour in (0, 5, 13, 23):
            for at in ("00:10", "08:00", "22:30"):
                with mock_datetime(2023, 6, 10, hour, 20) as now:
                    job = schedule.Scheduler().every().day.at(at, zone)
                    run = job.do(make_mock_job()).next_run
                    assert now < run <= now + datetime.timedelta(days=1)
                    assert run.astimezone(pytz.timezone(zone)).strftime("%H:%M") == at
