print("Welcome to the café.")
amount = 0
while not 1 <= amount <= 3:
    amount = int(input("How many apples? "))
bag = input("A bag? ") == "yes"
print(f"That makes {amount * 1.25 + bag * 0.5:.2f} euros.")
print("[..] <<thanks>>")
