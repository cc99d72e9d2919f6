nums = input("Votes for red, green and blue: ").split()
names = ("red", "green", "blue")
top = -1
for i in range(3):
    nums[i] = int(nums[i])
    print("%-5s | %s (%d)" % (names[i], "#" * nums[i], nums[i]))
    if nums[i] > top:
        top = nums[i]
        winner = names[i]
if nums[0] == nums[1] == nums[2]:
    print("It is a tie.")
else:
    print("The winner is " + winner + ".")
