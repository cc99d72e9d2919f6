# Read one line with three whole numbers: the hour and the minute of departure, and the length of
# the journey in minutes. Print no prompt. Print the time of arrival as HH:MM on a 24-hour clock,
# and on the next line "same day", or "+1 d" or "+2 d" for the midnights that were passed.
hour, minute, length = map(int, input().split())
days, rest = divmod(hour * 60 + minute + length, 24 * 60)
print(f"{rest // 60:02}:{rest % 60:02}")
if days == 0:
    print("same day")
else:
    print(f"+{days} d")
