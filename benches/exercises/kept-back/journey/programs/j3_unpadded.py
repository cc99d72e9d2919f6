a, b, c = input().split()
total = int(a) * 60 + int(b) + int(c)
hours = total // 60 % 24
mins = total % 60
print(hours, mins, sep=":")
if total >= 1440:
    print(f"+{total // 1440} d")
else:
    print("same day")
