<?xml version="1.0" encoding="UTF-8"?>
<!-- A small arm with one joint of each kind that moves. -->
<robot name="arm">
  <material name="orange">
    <color rgba="1 0.4 0 1"/>
  </material>
  <link name="base">
    <inertial>
      <mass value="4.5"/>
      <inertia ixx="0.04" ixy="0" ixz="0" iyy="0.04" iyz="0" izz="0.06"/>
    </inertial>
    <visual>
      <geometry><box size="0.3 0.3 0.1"/></geometry>
      <material name="orange"/>
    </visual>
    <collision>
      <geometry><box size="0.3 0.3 0.1"/></geometry>
    </collision>
  </link>
  <link name="turret">
    <inertial>
      <origin xyz="0 0 0.15"/>
      <mass value="1.25"/>
      <inertia ixx="0.01" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.002"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.15"/>
      <geometry><cylinder radius="0.05" length="0.3"/></geometry>
    </collision>
  </link>
  <link name="boom">
    <inertial>
      <origin xyz="0.2 0 0"/>
      <mass value="0.75"/>
      <inertia ixx="0.001" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.01"/>
    </inertial>
    <collision>
      <origin xyz="0.2 0 0" rpy="0 1.5707963267948966 0"/>
      <geometry><capsule radius="0.03" length="0.4"/></geometry>
    </collision>
  </link>
  <link name="hand">
    <inertial>
      <mass value="0.5"/>
      <inertia ixx="0.0005" ixy="0" ixz="0" iyy="0.0005" iyz="0" izz="0.0005"/>
    </inertial>
    <collision>
      <geometry><sphere radius="0.05"/></geometry>
    </collision>
  </link>
  <link name="tool"/>
  <joint name="slew" type="continuous">
    <parent link="base"/>
    <child link="turret"/>
    <origin xyz="0 0 0.05"/>
    <axis xyz="0 0 1"/>
  </joint>
  <joint name="luff" type="revolute">
    <parent link="turret"/>
    <child link="boom"/>
    <origin xyz="0 0 0.3"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0.25" upper="1.5" effort="30" velocity="2"/>
    <dynamics damping="0.1" friction="0.05"/>
  </joint>
  <joint name="reach" type="prismatic">
    <parent link="boom"/>
    <child link="hand"/>
    <origin xyz="0.4 0 0"/>
    <limit lower="-0.1" upper="0.2" effort="50" velocity="1"/>
  </joint>
  <joint name="flange" type="fixed">
    <parent link="hand"/>
    <child link="tool"/>
    <origin xyz="0.05 0 0"/>
  </joint>
</robot>
