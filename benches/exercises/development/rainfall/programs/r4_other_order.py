rains = []
r = 0
while r != -1:
    r = int(input("Rain (mm, -1 ends): "))
    rains.append(r)
rains.pop()
if rains == []:
    print("No measurements.")
else:
    print("--- Summary ---")
    print(f"Days: {len(rains)}")
    print(f"Average: {sum(rains)/len(rains):.1f} mm")
    print(f"Wettest day: {max(rains)} mm")
    print(f"Dry days: {rains.count(0)}")
