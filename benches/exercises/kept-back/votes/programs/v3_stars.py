answer = input("Votes for red, green and blue: ").split()
result = {"red": int(answer[0]), "green": int(answer[1]), "blue": int(answer[2])}
leaders = []
for colour in result:
    print(colour.ljust(5), "|", "*" * result[colour], f"({result[colour]})")
    if result[colour] == max(result.values()):
        leaders.append(colour)
if len(leaders) == 1:
    print(f"The winner is {leaders[0]}.")
else:
    print("It is a tie.")
