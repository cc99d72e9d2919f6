from datetime import datetime, timedelta

numbers = [int(n) for n in input("Give hour, minute and duration: ").split()]
leave = datetime(2024, 1, 1, numbers[0], numbers[1])
arrive = leave + timedelta(minutes=numbers[2])
print("Arrival time:", arrive.strftime("%H:%M"))
if arrive.day == 1:
    print("(same day)")
else:
    print(f"(+{arrive.day - 1} days)")
