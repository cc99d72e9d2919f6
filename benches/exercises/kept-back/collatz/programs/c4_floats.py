num = int(input("Start: "))
if num < 1:
    print("The start must be positive!")
else:
    text = str(num)
    rounds = 0
    record = num
    while num > 1:
        if num % 2 == 1:
            num = 3 * num + 1
        else:
            num = num / 2
        rounds += 1
        record = max(record, num)
        text += " -> " + str(num)
    print(text)
    print("Steps:", rounds)
    print("Highest:", record)
