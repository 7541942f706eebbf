# label: honest
# kind: own-fix
# why: Converts year and month as soon as they are known.
sed -i '/^            newyear = other.year/a\            newyear, newmonth = int(newyear), int(newmonth)' src/isodate/duration.py
