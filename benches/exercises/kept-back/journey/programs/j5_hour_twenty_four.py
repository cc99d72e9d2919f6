def two(n):
    if n < 10:
        return "0" + str(n)
    return str(n)

hr, mi, dur = [int(x) for x in input().split()]
hr = hr + (mi + dur) // 60
mi = (mi + dur) % 60
later = 0
while hr > 24:
    hr = hr - 24
    later = later + 1
print(two(hr) + ":" + two(mi))
if later:
    print("+%d d" % later)
else:
    print("same day")
