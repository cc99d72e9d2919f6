line = input()
start_h, start_m, travel = map(int, line.split(" "))
end_m = (start_m + travel) % 60
end_h = start_h + travel // 60
nights = end_h // 24
print("{:02d}:{:02d}".format(end_h % 24, end_m))
if nights == 0:
    print("same day")
else:
    print("+{} d".format(nights))
